"""The forms of a contract, its expressions and its compiled tree."""
