"""The line at which a program went wrong, and why. None of it changes a verdict."""
