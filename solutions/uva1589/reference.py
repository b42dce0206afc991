"""Xiangqi: black is checkmated when red attacks every point that the general can step to."""

import sys

Point = tuple[int, int]
Pieces = dict[Point, str]


def pieces_between(red: Pieces, source: Point, target: Point) -> int:
    """Count the pieces strictly between two points of one row or column."""
    (top, left), (bottom, right) = sorted((source, target))
    if top == bottom:
        return sum((top, col) in red for col in range(left + 1, right))
    return sum((row, left) in red for row in range(top + 1, bottom))


def attacks(red: Pieces, source: Point, target: Point) -> bool:
    """Could the red piece on `source` capture on `target`?

    The black general is not in `red`, so the point it has just left blocks nothing.
    """
    row, col = source
    down, right = target[0] - row, target[1] - col
    if red[source] == "H":
        if abs(down * right) != 2:
            return False
        # The leg is the first point along the long side of the jump.
        leg = (row + down // 2, col) if abs(down) == 2 else (row, col + right // 2)
        return leg not in red
    if down != 0 and right != 0:
        return False
    # A cannon needs one screen. A chariot needs a clear line, and so does the flying general.
    screens = 1 if red[source] == "C" else 0
    return pieces_between(red, source, target) == screens


def is_safe(red: Pieces, point: Point) -> bool:
    """A piece on the point itself has been captured, so it does not attack."""
    return not any(attacks(red, source, point) for source in red if source != point)


def is_checkmate(red: Pieces, general: Point) -> bool:
    if any(kind == "G" and attacks(red, source, general) for source, kind in red.items()):
        return False  # The generals face each other: black flies first and wins.
    row, col = general
    steps = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
    inside_palace = [(r, c) for r, c in steps if 1 <= r <= 3 and 4 <= c <= 6]
    return not any(is_safe(red, step) for step in inside_palace)


def main() -> None:
    words = iter(sys.stdin.read().split())
    while count := int(next(words)):
        general = int(next(words)), int(next(words))
        red: Pieces = {}
        for _ in range(count):
            kind = next(words)
            red[int(next(words)), int(next(words))] = kind
        print("YES" if is_checkmate(red, general) else "NO")


if __name__ == "__main__":
    main()
