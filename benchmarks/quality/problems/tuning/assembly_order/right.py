n, m = map(int, input().split())
after = [[] for _ in range(n + 1)]
waiting = [0] * (n + 1)
for _ in range(m):
    a, b = map(int, input().split())
    after[a].append(b)
    waiting[b] += 1
order = [v for v in range(1, n + 1) if waiting[v] == 0]
for v in order:
    for u in after[v]:
        waiting[u] -= 1
        if waiting[u] == 0:
            order.append(u)
print(*order)
