n, m = map(int, input().split())
before = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b = map(int, input().split())
    before[b].append(a)
done = {}
stack = list(range(1, n + 1))
while stack:
    v = stack[-1]
    if before[v]:
        stack.append(before[v].pop())
    else:
        done[stack.pop()] = True
print(*done)
