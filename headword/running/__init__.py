"""The long-running processes: web, workers, scheduler, and the supervisor that starts them together."""
