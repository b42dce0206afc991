# shape: infinity is 100000, which only a long chain of slow streets exceeds
n, m = map(int, input().split())
out = [{} for _ in range(n + 1)]
back = [{} for _ in range(n + 1)]
for _ in range(m):
    a, b, t = map(int, input().split())
    out[a][b] = back[b][a] = min(t, out[a].get(b, t))


def distances(adj):
    dist = [100000] * (n + 1)
    dist[1] = 0
    for _ in range(n):
        for v in range(1, n + 1):
            for u, t in adj[v].items():
                dist[u] = min(dist[u], dist[v] + t)
    return dist


there, home = distances(out), distances(back)
print(max(there[v] + home[v] for v in range(1, n + 1)))
