"""Long lists in little memory, and the rules checked on them."""
