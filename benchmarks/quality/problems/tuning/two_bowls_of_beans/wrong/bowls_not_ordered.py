# logic: assumes that the first bowl is the smaller
import sys
from math import isqrt

for line in sys.stdin:
    a, b = map(int, line.split())
    k = b - a
    print("Second" if a == (k + isqrt(5 * k * k)) // 2 else "First")
