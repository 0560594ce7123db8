"""The editor's desk in the REST API."""
