"""Packages from Codeforces Polygon."""
