n, k, s = map(int, input().split())
extra = s - k * (k + 1) // 2
if extra < 0 or extra > k * (n - k):
    print(-1)
else:
    each, rest = divmod(extra, k)
    print(*[i + each + (i > k - rest) for i in range(1, k + 1)])
