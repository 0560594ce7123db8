"""What all of the REST API shares, and the calls of the console."""
