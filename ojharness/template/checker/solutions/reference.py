"""Of two factors, the smaller is at most the square root."""

from math import isqrt

n = int(input())
factor = next((factor for factor in range(2, isqrt(n) + 1) if n % factor == 0), None)
print(f"{factor} {n // factor}" if factor else -1)
