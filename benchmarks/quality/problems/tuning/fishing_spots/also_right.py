from bisect import bisect_left

n, k = map(int, input().split())
x = list(map(int, input().split()))
answer = 0
for bit in range(30, -1, -1):
    gap = answer + (1 << bit)
    i = 0
    for _ in range(k - 1):
        if i < n:
            i = bisect_left(x, x[i] + gap)
    if i < n:
        answer = gap
print(answer)
