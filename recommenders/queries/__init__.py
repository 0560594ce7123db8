"""Related queries for digital archives. `training.train` makes a `model.QueryModel` from a `snapshot.Snapshot`."""
