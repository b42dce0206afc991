"""Random numbers, lists and graphs, which know nothing of contracts.

The order of the calls to `rng` is a stored format: with it a seed gives the same file in every release.
"""
