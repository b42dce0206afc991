"""New inputs from a legal one. They often keep a promise that no random draw would meet."""
