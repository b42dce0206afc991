# rare_logic: phones the subordinate with the deepest team first
n = int(input())
boss = [0, 0, *map(int, input().split())]
below = [[] for _ in range(n + 1)]
for v in range(n, 0, -1):
    need = 0
    for turn, (_, t) in enumerate(sorted(below[v], reverse=True), 1):
        need = max(need, turn + t)
    below[boss[v]].append((1 + max((depth for depth, _ in below[v]), default=0), need))
print(below[0][0][1])
