"""Confining a program: the levels, what each lets it see and call, and the jail that applies them."""
