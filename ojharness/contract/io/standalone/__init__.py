"""A contract as a validator program that needs nothing of ours."""
