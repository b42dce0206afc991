"""Which generator makes which file, and making it."""
