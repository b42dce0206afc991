"""Never tries the square root itself."""

from math import isqrt

n = int(input())
factor = next((factor for factor in range(2, isqrt(n)) if n % factor == 0), None)
print(f"{factor} {n // factor}" if factor else -1)
