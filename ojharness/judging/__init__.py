"""One program on one input: whether the input is legal, the verdict, and the evidence for it."""
