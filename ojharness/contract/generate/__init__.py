"""Random cases that keep a contract. The order of the draws for a seed is a stored format."""
