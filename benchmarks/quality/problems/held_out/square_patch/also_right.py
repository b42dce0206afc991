n, m = map(int, input().split())
a = [input() for _ in range(n)]
p = [[0] * (m + 1) for _ in range(n + 1)]
for i in range(n):
    for j in range(m):
        p[i + 1][j + 1] = p[i][j + 1] + p[i + 1][j] - p[i][j] + (a[i][j] == "#")
black = p[n][m]
answer = -1
for k in range(1, min(n, m) + 1):
    if any(
        p[i + k][j + k] - p[i][j + k] - p[i + k][j] + p[i][j] == black
        for i in range(n - k + 1)
        for j in range(m - k + 1)
    ):
        answer = k * k - black
        break
print(answer)
