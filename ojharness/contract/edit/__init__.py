"""New cases from given ones: mutated for a search, or shrunk for a report."""
