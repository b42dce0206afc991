"""Regular expressions as trees, from which words are spelled. Only contracts with a `pattern` import it."""
