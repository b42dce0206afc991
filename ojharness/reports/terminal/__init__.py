"""Reports drawn with rich."""
