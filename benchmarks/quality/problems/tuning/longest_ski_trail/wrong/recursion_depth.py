# crash: the recursive search passes Python's depth limit on a long path
n = int(input())
adj = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    a, b, c = map(int, input().split())
    adj[a].append((b, c))
    adj[b].append((a, c))


def farthest(v, p):
    best = (0, v)
    for u, c in adj[v]:
        if u != p:
            d, end = farthest(u, v)
            best = max(best, (d + c, end))
    return best


print(farthest(farthest(1, 0)[1], 0)[0])
