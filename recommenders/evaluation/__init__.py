"""Both papers' metrics and experiments. Results are plain data: the desks word and draw them."""
