"""Compiling and running programs under limits and isolation. It measures, and knows no verdicts."""
