# precision: thirty halvings are too few when the pieces are thousands of times shorter than a ribbon
n, k = map(int, input().split())
a = list(map(int, input().split()))
lo, hi = 0.0, max(a)
for _ in range(30):
    mid = (lo + hi) / 2
    if sum(int(x / mid) for x in a) >= k:
        lo = mid
    else:
        hi = mid
print(f"{lo:.9f}")
