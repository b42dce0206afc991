"""Statements: where a problem keeps them, and Markdown or LaTeX read into one tree."""
