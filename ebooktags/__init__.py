"""Books, their tags and readers' words, and the editor's desk."""
