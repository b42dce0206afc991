"""The ways in which a search chooses its files, and the parts that they are made of."""
