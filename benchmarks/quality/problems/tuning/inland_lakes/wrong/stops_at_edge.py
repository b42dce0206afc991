# rare_logic: abandons the fill at the edge, so the rest of that water can pass for a lake
k = 0
while True:
    r, c = map(int, input().split())
    if r == 0:
        break
    a = [list(input()) for _ in range(r)]
    lakes = 0
    for si in range(r):
        for sj in range(c):
            if a[si][sj] != ".":
                continue
            a[si][sj] = "#"
            stack = [(si, sj)]
            inland = True
            while stack:
                i, j = stack.pop()
                if i in (0, r - 1) or j in (0, c - 1):
                    inland = False
                    break
                for x, y in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)):
                    if 0 <= x < r and 0 <= y < c and a[x][y] == ".":
                        a[x][y] = "#"
                        stack.append((x, y))
            lakes += inland
    k += 1
    print(f"Map {k}: {lakes}")
