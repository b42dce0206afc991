"""One line on a well-known slip. A hint never changes a verdict."""
