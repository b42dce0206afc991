"""Cases with a structure that random draws never have: sorted lists, paths, stars, queries that hit a hub.

A test plan may pin a shape, so what a shape gives for a seed is a stored format.
"""
