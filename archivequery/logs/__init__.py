"""From access logs to clicks, by section 5.1.1 of the archive paper. Nothing here touches the database."""
