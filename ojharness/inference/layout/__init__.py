"""Finding the layout of an input: its lines, its lists and what counts them."""
