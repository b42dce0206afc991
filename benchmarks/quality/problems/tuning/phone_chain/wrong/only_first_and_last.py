# logic: looks only at the first and the last call of each boss
n = int(input())
boss = [0, 0, *map(int, input().split())]
below = [[] for _ in range(n + 1)]
for v in range(n, 0, -1):
    need = 0
    for turn, t in enumerate(sorted(below[v], reverse=True), 1):
        if turn in (1, len(below[v])):
            need = max(need, turn + t)
    below[boss[v]].append(need)
print(below[0][0])
