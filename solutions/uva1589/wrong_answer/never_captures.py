"""Wrong: the black general steps only onto empty points."""

import sys

WAYS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def solve(x: int, y: int, red: dict[tuple[int, int], str]) -> str:
    free = {(x + a, y + b) for a, b in WAYS if 1 <= x + a <= 3 and 4 <= y + b <= 6}
    free -= red.keys()
    for (r, c), kind in red.items():
        for a, b in WAYS:
            if kind != "H":
                passed = 0
                for k in range(1, 10):
                    if passed == (kind == "C"):
                        free.discard((r + k * a, c + k * b))
                    passed += (r + k * a, c + k * b) in red
            elif (r + a, c + b) not in red:
                free -= {(r + 2 * a + b, c + 2 * b + a), (r + 2 * a - b, c + 2 * b - a)}
    return "NO" if free else "YES"


lines = [line.split() for line in sys.stdin if line.strip()]
while lines[0][0] != "0":
    n, x, y = map(int, lines[0])
    print(solve(x, y, {(int(r), int(c)): kind for kind, r, c in lines[1 : n + 1]}))
    del lines[: n + 1]
