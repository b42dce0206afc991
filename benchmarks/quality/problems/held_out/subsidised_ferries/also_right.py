n, m = map(int, input().split())
INF = float("inf")
d = [[0 if i == j else INF for j in range(n)] for i in range(n)]
for _ in range(m):
    u, v, w = map(int, input().split())
    d[u - 1][v - 1] = min(d[u - 1][v - 1], w)
for k in range(n):
    for i in range(n):
        if d[i][k] < INF:
            d[i] = [min(d[i][j], d[i][k] + d[k][j]) for j in range(n)]
if d[0][-1] == INF:
    print("UNREACHABLE")
elif any(d[k][k] < 0 and d[0][k] < INF and d[k][-1] < INF for k in range(n)):
    print("UNBOUNDED")
else:
    print(d[0][-1])
