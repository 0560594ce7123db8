"""The curator's desk: suggestions, decisions on them, and the queue."""
