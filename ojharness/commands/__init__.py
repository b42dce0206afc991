"""One module or folder for each command. Each returns a record, prints nothing, and imports no other."""
