# logic: drops the artist who entered the window first, not the one heard longest ago
for _ in range(int(input())):
    n, k = map(int, input().split())
    a = list(map(int, input().split()))
    last = {}
    left = best = 0
    for i, artist in enumerate(a):
        last[artist] = i
        if len(last) > k:
            oldest = next(iter(last))
            left = max(left, last.pop(oldest) + 1)
        best = max(best, i - left + 1)
    print(best)
