"""Wrong: windows start in range(19 - 5), one too few, so a five that ends in the last column is missed."""

N = 19


def search(g: list[list[int]]) -> tuple[int, ...]:
    windows = [(r, c, 1, 0) for r in range(N - 4) for c in range(N)]
    for c in range(N - 5):
        windows += [(r, c, 0, 1) for r in range(N)]
        windows += [(r, c, 1, 1) for r in range(N - 4)]
        windows += [(r, c, -1, 1) for r in range(4, N)]
    for r, c, dr, dc in windows:
        v = g[r][c]
        if v and all(g[r + k * dr][c + k * dc] == v for k in range(1, 5)):
            ends = [(r - dr, c - dc), (r + 5 * dr, c + 5 * dc)]
            if not any(0 <= i < N and 0 <= j < N and g[i][j] == v for i, j in ends):
                return v, r + 1, c + 1
    return ()


for _ in range(int(input())):
    found = search([[int(v) for v in input().split()] for _ in range(N)])
    print("{}\n{} {}".format(*found) if found else 0)
