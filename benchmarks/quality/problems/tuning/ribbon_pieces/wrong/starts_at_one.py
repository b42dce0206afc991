# edge: assumes that a piece is at least one centimetre long
n, k = map(int, input().split())
a = list(map(int, input().split()))
lo, hi = 1.0, max(a)
for _ in range(100):
    mid = (lo + hi) / 2
    if sum(int(x / mid) for x in a) >= k:
        lo = mid
    else:
        hi = mid
print(f"{lo:.9f}")
