"""Wrong: rows are counted from 0, but the palace still ends at row 3, so the general may walk out."""

import sys

DIRS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def checked(board: dict[tuple[int, int], str], x: int, y: int) -> bool:
    for dx, dy in DIRS:
        met = [board[p] for k in range(1, 10) if (p := (x + k * dx, y + k * dy)) in board]
        if met[:1] in (["R"], ["G"]) or met[1:2] == ["C"]:
            return True
    for dx, dy in (1, 1), (1, -1), (-1, 1), (-1, -1):
        horses = board.get((x + 2 * dx, y + dy)), board.get((x + dx, y + 2 * dy))
        if "H" in horses and (x + dx, y + dy) not in board:
            return True
    return False


it = iter(sys.stdin.read().split())
while n := int(next(it)):
    x, y = int(next(it)) - 1, int(next(it)) - 1
    board = {}
    for _ in range(n):
        kind = next(it)
        board[int(next(it)) - 1, int(next(it)) - 1] = kind
    mate = all(checked(board, x + dx, y + dy) for dx, dy in DIRS if 0 <= x + dx <= 3 and 3 <= y + dy <= 5)
    print("YES" if mate else "NO")
