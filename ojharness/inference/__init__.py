"""From example files to a contract: first the layout that parses them, then all that they have in common."""
