"""Many programs on a suite: which tests each still needs, the jobs, kept results and time limits."""
