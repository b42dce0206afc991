# logic: cannot slide onto the cell marked S
r, c = map(int, input().split())
a = [list(input()) for _ in range(r)]
i, j = next((i, j) for i in range(r) for j in range(c) if a[i][j] == "S")
step = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
coins = 0
for command in input():
    di, dj = step[command]
    while 0 <= i + di < r and 0 <= j + dj < c and a[i + di][j + dj] in ".*":
        i += di
        j += dj
        if a[i][j] == "*":
            coins += 1
            a[i][j] = "."
print(i + 1, j + 1, coins)
