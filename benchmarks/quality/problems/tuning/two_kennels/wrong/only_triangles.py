# rare_logic: looks for three mutual enemies and misses longer odd cycles
def splits(n, adj):
    return not any(set(adj[v]) & set(adj[u]) for v in range(n) for u in adj[v])


while True:
    n, m = map(int, input().split())
    if n == 0:
        break
    adj = [[] for _ in range(n)]
    for _ in range(m):
        a, b = map(int, input().split())
        adj[a].append(b)
        adj[b].append(a)
    print("POSSIBLE" if splits(n, adj) else "IMPOSSIBLE")
