"""`compare`: many programs on one suite, with their shared faults, disagreements and timings."""
