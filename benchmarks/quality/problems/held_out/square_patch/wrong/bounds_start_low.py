# bound: starts the least row and column at 50, too low for a large sheet
n, m = map(int, input().split())
a = [input() for _ in range(n)]
cells = [(i, j) for i in range(n) for j in range(m) if a[i][j] == "#"]
rows = [i for i, _ in cells]
cols = [j for _, j in cells]
top = left = 50
for i, j in cells:
    top = min(top, i)
    left = min(left, j)
side = max(max(rows) - top, max(cols) - left) + 1
print(side * side - len(cells) if side <= min(n, m) else -1)
