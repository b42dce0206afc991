# logic: grows the square only down and to the right
n, m = map(int, input().split())
a = [input() for _ in range(n)]
cells = [(i, j) for i in range(n) for j in range(m) if a[i][j] == "#"]
rows = [i for i, _ in cells]
cols = [j for _, j in cells]
side = max(max(rows) - min(rows), max(cols) - min(cols)) + 1
print(side * side - len(cells) if min(rows) + side <= n and min(cols) + side <= m else -1)
