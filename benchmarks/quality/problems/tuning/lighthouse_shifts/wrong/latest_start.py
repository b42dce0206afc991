# logic: takes the offer that starts last, not the one that ends last
import sys

m, n, *rest = map(int, sys.stdin.read().split())
spans = sorted((rest[2 * i], rest[2 * i + 1]) for i in range(n))
covered = used = i = 0
while covered < m:
    reach = covered
    while i < n and spans[i][0] <= covered + 1:
        reach = max(covered, spans[i][1])
        i += 1
    if reach == covered:
        break
    covered = reach
    used += 1
print(used if covered == m else "impossible")
