"""What a student is told. Nothing in it comes from a hidden test, but for its name and its verdict."""
