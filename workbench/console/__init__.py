"""The admin's pages: what is running, what serves, and how it is received."""
