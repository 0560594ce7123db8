"""Between the database and the tag recommenders: snapshots in, suggestions out."""
