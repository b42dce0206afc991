"""Reading a large file a block at a time, with the same findings as reading it whole."""
