"""The demo's sample data. data/README.md says where each file comes from."""
