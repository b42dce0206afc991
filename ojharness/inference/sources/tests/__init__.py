"""Facts that are guessed from what the tests have in common."""
