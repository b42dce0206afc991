# rare_value: takes the golden ratio to be 1.618
import sys

for line in sys.stdin:
    a, b = sorted(map(int, line.split()))
    k = b - a
    print("Second" if a == int(k * 1.618) else "First")
