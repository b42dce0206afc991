n = int(input())
kids = [[] for _ in range(n + 1)]
for v, p in enumerate(map(int, input().split()), 2):
    kids[p].append(v)
need = [0] * (n + 1)
for v in range(n, 0, -1):
    for u in kids[v]:
        no_faster = sum(need[w] >= need[u] for w in kids[v])
        need[v] = max(need[v], need[u] + no_faster)
print(need[1])
