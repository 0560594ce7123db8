"""The algorithms, as plain Python with no Django."""
