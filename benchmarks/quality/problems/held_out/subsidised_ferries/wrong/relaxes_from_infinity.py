# edge: a negative fare from a port that was never reached lowers infinity
n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
INF = 10**18
dist = [INF] * (n + 1)
dist[1] = 0
for step in range(2 * n):
    for u, v, w in edges:
        if dist[u] + w < dist[v]:
            dist[v] = dist[u] + w if step < n else -INF
if dist[n] == INF:
    print("UNREACHABLE")
elif dist[n] <= -INF:
    print("UNBOUNDED")
else:
    print(dist[n])
