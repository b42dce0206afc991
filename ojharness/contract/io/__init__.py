"""From the text of a file to its cases, and back."""
