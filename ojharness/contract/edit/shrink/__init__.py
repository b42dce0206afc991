"""From a failing input to the simplest legal one that still fails."""
