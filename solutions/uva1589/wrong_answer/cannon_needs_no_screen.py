"""Wrong: a cannon captures over at most one piece, so it also attacks as a chariot does."""

import sys

MOST_BETWEEN = {"G": 0, "R": 0, "C": 1}


def can_take(red: dict[int, str], source: int, target: int) -> bool:
    """Points are numbered 100 * row + col."""
    if red[source] == "H":
        legs = {201: 100, 199: 100, 102: 1, 98: -1}
        sign = 1 if target > source else -1
        return abs(target - source) in legs and source + sign * legs[abs(target - source)] not in red
    if source // 100 == target // 100:
        stride = 1
    elif source % 100 == target % 100:
        stride = 100
    else:
        return False
    path = range(min(source, target) + stride, max(source, target), stride)
    return sum(point in red for point in path) <= MOST_BETWEEN[red[source]]


def main() -> None:
    rows = (line.split() for line in sys.stdin if line.strip())
    for n, x, y in rows:
        if n == "0":
            return
        red = {100 * int(r) + int(c): kind for kind, r, c in [next(rows) for _ in range(int(n))]}
        steps = [100 * int(x) + int(y) + move for move in (-100, 100, -1, 1)]
        steps = [step for step in steps if 1 <= step // 100 <= 3 and 4 <= step % 100 <= 6]
        print("YES" if all(any(can_take(red, p, s) for p in red if p != s) for s in steps) else "NO")


main()
