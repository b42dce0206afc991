"""Bounds that follow from the rules, written into the domains so that they are met by construction."""
