"""The curator's desk in the REST API."""
