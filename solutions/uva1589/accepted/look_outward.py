"""Stands on each step and looks outward: what are the first two pieces in each direction?"""

import sys

Board = dict[complex, str]

WAYS = (1, -1, 1j, -1j)
PALACE = {complex(row, col) for row in (1, 2, 3) for col in (4, 5, 6)}


def seen_from(board: Board, point: complex, way: complex) -> str:
    return "".join(board.get(point + way * distance, "") for distance in range(1, 10))


def in_danger(board: Board, point: complex) -> bool:
    for way in WAYS:
        seen = seen_from(board, point, way)
        if seen[:1] in ("R", "G") or seen[1:2] == "C":
            return True
        # Seen from its target, a horse's leg is a diagonal neighbour, and two horses share each one.
        leg = point + way + way * 1j
        if leg not in board and "H" in (board.get(leg + way), board.get(leg + way * 1j)):
            return True
    return False


def main() -> None:
    rows = (line.split() for line in sys.stdin if line.strip())
    for count, row, col in rows:
        if count == "0":
            break
        general = complex(int(row), int(col))
        pieces = [next(rows) for _ in range(int(count))]
        board = {complex(int(r), int(c)): kind for kind, r, c in pieces}
        facing = seen_from(board, general, 1).startswith("G")
        trapped = all(in_danger(board, general + way) for way in WAYS if general + way in PALACE)
        print("YES" if trapped and not facing else "NO")


main()
