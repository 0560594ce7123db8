"""Fetching an archive's items from Europeana or an OAI-PMH repository."""
