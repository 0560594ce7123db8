"""What editors decide about books. Each verb changes the book and writes its history in one transaction."""
