"""Random numbers, lists and graphs, which know nothing of contracts.

The order of the calls to `rng` decides the bytes that a seed gives: see `generate/version.py`.
"""
