# logic: counts a negative cycle from which the last port cannot be reached
n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
INF = float("inf")
dist = [INF] * (n + 1)
dist[1] = 0
for step in range(2 * n):
    for u, v, w in edges:
        if dist[u] + w < dist[v]:
            dist[v] = dist[u] + w if step < n else -INF
if dist[n] == INF:
    print("UNREACHABLE")
elif -INF in dist:
    print("UNBOUNDED")
else:
    print(dist[n])
