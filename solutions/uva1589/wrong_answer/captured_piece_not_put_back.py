"""Wrong: a piece taken while one move is tried is still missing when the next move is tried."""

import sys

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def red_can_capture(red: dict[tuple[int, int], str], king: tuple[int, int]) -> bool:
    for (r, c), kind in red.items():
        for dr, dc in MOVES:
            if kind == "H":
                jumps = [(r + 2 * dr + side * dc, c + 2 * dc + side * dr) for side in (-1, 1)]
                if king in jumps and (r + dr, c + dc) not in red:
                    return True
                continue
            line = [(r + k * dr, c + k * dc) for k in range(1, 10)]
            met = [point for point in line if point in red or point == king]
            if king in met and met.index(king) == (kind == "C"):
                return True
    return False


def mated(red: dict[tuple[int, int], str], row: int, col: int) -> bool:
    for dr, dc in MOVES:
        king = (row + dr, col + dc)
        if 1 <= king[0] <= 3 and 4 <= king[1] <= 6:
            red.pop(king, None)
            if not red_can_capture(red, king):
                return False
    return True


for block in sys.stdin.read().split("\n\n"):
    (n, row, col), *rest = (line.split() for line in block.strip().splitlines())
    if n == "0":
        break
    print("YES" if mated({(int(r), int(c)): kind for kind, r, c in rest}, int(row), int(col)) else "NO")
