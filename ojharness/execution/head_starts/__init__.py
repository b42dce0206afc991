"""Work that many compilations would repeat, done once in the background."""
