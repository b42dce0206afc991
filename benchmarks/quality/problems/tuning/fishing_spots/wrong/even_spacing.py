# rare_logic: never tries the gap of perfectly even spacing
n, k = map(int, input().split())
x = list(map(int, input().split()))


def fits(gap):
    placed, last = 1, x[0]
    for p in x:
        if p - last >= gap:
            placed += 1
            last = p
    return placed >= k


lo, hi = 1, (x[-1] - x[0]) // (k - 1)
while hi - lo > 1:
    mid = (lo + hi) // 2
    if fits(mid):
        lo = mid
    else:
        hi = mid
print(lo)
