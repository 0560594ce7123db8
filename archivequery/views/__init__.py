"""Pages for an archive's data. The curator's desk has its own in `archivequery.desk`."""
