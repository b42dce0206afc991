from heapq import heappop, heappush

n, m = map(int, input().split())
adj = [[] for _ in range(n + 1)]
for _ in range(m):
    u, v, w = map(int, input().split())
    adj[u].append((v, w))
    adj[v].append((u, w))
dist, ways = {}, {}
heap = [(0, n)]
while heap:
    d, v = heappop(heap)
    if v in dist:
        continue
    dist[v] = d
    ways[v] = 1 if v == n else sum(ways[u] for u, w in adj[v] if dist.get(u) == d - w)
    for u, w in adj[v]:
        heappush(heap, (d + w, u))
print(dist[1], ways[1] % 998244353)
