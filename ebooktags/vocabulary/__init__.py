"""The tags as a whole: finding, merging, renaming and blocking them."""
