# rare_logic: remembers a coin by its row and column written together, so 1,10 and 11,0 clash
r, c = map(int, input().split())
a = [list(input()) for _ in range(r)]
i, j = next((i, j) for i in range(r) for j in range(c) if a[i][j] == "S")
step = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
taken = set()
for command in input():
    di, dj = step[command]
    while 0 <= i + di < r and 0 <= j + dj < c and a[i + di][j + dj] != "#":
        i += di
        j += dj
        if a[i][j] == "*":
            taken.add(str(i) + str(j))
print(i + 1, j + 1, len(taken))
