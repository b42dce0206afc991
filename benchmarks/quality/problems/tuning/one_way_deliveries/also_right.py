n, m = map(int, input().split())
streets = [tuple(map(int, input().split())) for _ in range(m)]
there = [10**9] * (n + 1)
home = [10**9] * (n + 1)
there[1] = home[1] = 0
for _ in range(n):
    for a, b, t in streets:
        there[b] = min(there[b], there[a] + t)
        home[a] = min(home[a], home[b] + t)
print(max(there[v] + home[v] for v in range(1, n + 1)))
