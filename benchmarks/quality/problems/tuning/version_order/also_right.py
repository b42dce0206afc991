import sys
from itertools import zip_longest

for line in sys.stdin:
    a, b = line.split()
    verdict = "same"
    for x, y in zip_longest(a.split("."), b.split("."), fillvalue="0"):
        if x != y:
            verdict = "older" if (len(x), x) < (len(y), y) else "newer"
            break
    print(verdict)
