"""What both desks stand on: accounts, jobs, model versions, uploads and tables."""
