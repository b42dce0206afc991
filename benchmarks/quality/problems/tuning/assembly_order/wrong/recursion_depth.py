# crash: the recursive search passes Python's depth limit on a long chain
n, m = map(int, input().split())
after = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b = map(int, input().split())
    after[a].append(b)
seen = set()
order = []


def visit(v):
    if v not in seen:
        seen.add(v)
        for u in after[v]:
            visit(u)
        order.append(v)


for v in range(1, n + 1):
    visit(v)
print(*reversed(order))
