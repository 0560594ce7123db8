"""Running the papers' experiments as jobs, and showing what they found. Each desk supplies a `Study`."""
