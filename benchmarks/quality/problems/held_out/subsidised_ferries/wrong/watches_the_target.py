# rare_logic: only watches whether the last port improves in n more rounds
n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
INF = float("inf")
dist = [INF] * (n + 1)
dist[1] = 0
for step in range(2 * n):
    for u, v, w in edges:
        if dist[u] + w < dist[v]:
            dist[v] = dist[u] + w
    if step == n - 1:
        before = dist[n]
if dist[n] == INF:
    print("UNREACHABLE")
elif dist[n] < before:
    print("UNBOUNDED")
else:
    print(dist[n])
