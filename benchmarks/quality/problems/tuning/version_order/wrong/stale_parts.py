# state: reuses its two lists, so parts of a longer version on an earlier line remain
import sys

a = [0] * 5
b = [0] * 5
for line in sys.stdin:
    first, second = (v.split(".") for v in line.split())
    for i, x in enumerate(first):
        a[i] = int(x)
    for i, x in enumerate(second):
        b[i] = int(x)
    k = max(len(first), len(second))
    print("older" if a[:k] < b[:k] else "newer" if a[:k] > b[:k] else "same")
