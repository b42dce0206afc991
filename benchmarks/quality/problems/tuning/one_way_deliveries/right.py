from heapq import heappop, heappush

n, m = map(int, input().split())
out = [{} for _ in range(n + 1)]
back = [{} for _ in range(n + 1)]
for _ in range(m):
    a, b, t = map(int, input().split())
    out[a][b] = back[b][a] = min(t, out[a].get(b, t))


def distances(adj):
    dist = {}
    heap = [(0, 1)]
    while heap:
        d, v = heappop(heap)
        if v not in dist:
            dist[v] = d
            for u, t in adj[v].items():
                heappush(heap, (d + t, u))
    return dist


there, home = distances(out), distances(back)
print(max(there[v] + home[v] for v in there))
