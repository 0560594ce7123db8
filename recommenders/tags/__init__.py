"""Tag suggestions for e-books: `training.train` makes a `model.TagModel` from a snapshot of `books.Book`s."""
