"""Compiling and running programs under limits and isolation. It reports facts and knows no verdicts."""
