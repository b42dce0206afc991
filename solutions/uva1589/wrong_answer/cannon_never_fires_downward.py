"""Wrong: it assumes that there is no room for a cannon and a screen above a point of the palace."""

import re
import sys

FIRST_OR_CANNON = re.compile("[RG]|.C")


def covered(board: dict[tuple[int, int], str], x: int, y: int) -> bool:
    def text(dx: int, dy: int) -> str:
        return "".join(board.get((x + k * dx, y + k * dy), "") for k in range(1, 10))

    if any(map(FIRST_OR_CANNON.match, (text(1, 0), text(0, 1), text(0, -1)))) or text(-1, 0)[:1] == "R":
        return True
    return any(
        kind == "H"
        and abs((r - x) * (c - y)) == 2
        and (x + (r > x) - (r < x), y + (c > y) - (c < y)) not in board
        for (r, c), kind in board.items()
    )


for match in re.finditer(r"[1-7] (\d) (\d)\s+((?:[GRHC] \d+ \d\s+)+)", sys.stdin.read()):
    gx, gy = int(match[1]), int(match[2])
    board = {(int(r), int(c)): kind for kind, r, c in re.findall(r"(\w) (\d+) (\d)", match[3])}
    steps = [(x, gy) for x in (1, 2, 3) if abs(x - gx) == 1] + [
        (gx, y) for y in (4, 5, 6) if abs(y - gy) == 1
    ]
    print("YES" if all(covered(board, x, y) for x, y in steps) else "NO")
