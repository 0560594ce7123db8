"""The pages of the editor's desk."""
