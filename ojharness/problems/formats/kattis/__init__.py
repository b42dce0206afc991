"""Kattis/ICPC problem packages, read and written."""
