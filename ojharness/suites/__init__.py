"""A problem's tests: running programs on them, making inputs, and building them."""
