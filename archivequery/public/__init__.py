"""What an archive's own site gets: approved suggestions and nothing else."""
