"""Starts from the square root, and so often prints another answer than the reference does."""

from math import isqrt

n = int(input())
factor = next((factor for factor in range(isqrt(n), 1, -1) if n % factor == 0), None)
print(f"{n // factor} {factor}" if factor else -1)
