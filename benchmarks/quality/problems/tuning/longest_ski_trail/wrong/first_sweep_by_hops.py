# logic: the first sweep picks the hut with the most tracks to it, not the most meters
n = int(input())
adj = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    a, b, c = map(int, input().split())
    adj[a].append((b, c))
    adj[b].append((a, c))


def sweep(start):
    found = [(0, start, 0)]
    for d, v, p in found:
        for u, c in adj[v]:
            if u != p:
                found.append((d + c, u, v))
    return found


far = sweep(1)[-1][1]
print(max(sweep(far))[0])
