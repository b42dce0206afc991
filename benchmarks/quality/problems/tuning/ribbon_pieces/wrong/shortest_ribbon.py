# logic: assumes that a piece is no longer than the shortest ribbon
n, k = map(int, input().split())
a = list(map(int, input().split()))
lo, hi = 0.0, min(a)
for _ in range(100):
    mid = (lo + hi) / 2
    if sum(int(x / mid) for x in a) >= k:
        lo = mid
    else:
        hi = mid
print(f"{lo:.9f}")
