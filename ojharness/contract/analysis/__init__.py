"""What can be said about a contract and its cases: sizes, bounds reached, a description."""
