"""`stress` and `shrink`, which share their result, and the timing of the slowest input."""
