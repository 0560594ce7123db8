"""Archives, their items and clicks, and the curator's desk."""
