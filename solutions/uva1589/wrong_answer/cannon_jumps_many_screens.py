"""Wrong: a cannon captures over any number of screens, not exactly one."""


def read() -> list[str]:
    while not (fields := input().split()):
        pass
    return fields


def attacked(grid: list[list[str]], x: int, y: int) -> bool:
    row, column = grid[x], [line[y] for line in grid]
    for ray in row[y + 1 :], row[:y][::-1], column[x + 1 :], column[:x][::-1]:
        pieces = "".join(ray)
        if pieces[:1] in ("R", "G") or "C" in pieces[1:]:
            return True
    corners = [(a, b) for a in (-1, 1) for b in (-1, 1) if not grid[x + a][y + b]]
    return any("H" in (grid[x + 2 * a][y + b], grid[x + a][y + 2 * b]) for a, b in corners)


while True:
    n, gx, gy = map(int, read())
    if n == 0:
        break
    grid = [[""] * 12 for _ in range(13)]
    for _ in range(n):
        kind, r, c = read()
        grid[int(r)][int(c)] = kind
    moves = [(gx - 1, gy), (gx + 1, gy), (gx, gy - 1), (gx, gy + 1)]
    safe = [(x, y) for x, y in moves if 0 < x < 4 and 3 < y < 7 and not attacked(grid, x, y)]
    print("NO" if safe else "YES")
