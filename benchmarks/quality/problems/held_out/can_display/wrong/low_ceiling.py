# bound: the binary search stops at a billion rows
for _ in range(int(input())):
    n = int(input())
    lo, hi = 0, 10**9 + 1
    while hi - lo > 1:
        mid = (lo + hi) // 2
        if mid * (mid + 1) // 2 <= n:
            lo = mid
        else:
            hi = mid
    print(lo, n - lo * (lo + 1) // 2)
