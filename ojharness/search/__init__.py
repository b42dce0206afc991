"""Finding an input on which a program fails, and making it small."""
