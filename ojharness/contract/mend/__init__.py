"""Conditions such as `k == sum(a)`, met by changing a case. The generator and the shrinker share it."""
