"""From what the user names as PROBLEM to a `Problem`."""
