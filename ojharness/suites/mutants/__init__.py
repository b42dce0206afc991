"""Mutants: copies of a right solution with one slip each, which a good suite rejects."""
