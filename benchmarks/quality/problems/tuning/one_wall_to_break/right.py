from collections import deque

h, w = map(int, input().split())
a = [input() for _ in range(h)]
si, sj = divmod("".join(a).index("S"), w)
seen = {(si, sj, 0)}
queue = deque([(si, sj, 0, 0)])
answer = -1
while queue:
    i, j, used, d = queue.popleft()
    if a[i][j] == "G":
        answer = d
        break
    for x, y in ((i + 1, j), (i, j + 1), (i - 1, j), (i, j - 1)):
        if 0 <= x < h and 0 <= y < w:
            walls = used + (a[x][y] == "#")
            if walls <= 1 and (x, y, walls) not in seen:
                seen.add((x, y, walls))
                queue.append((x, y, walls, d + 1))
print(answer)
