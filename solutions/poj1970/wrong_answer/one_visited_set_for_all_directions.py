"""Wrong: the stones of an overline are crossed off for every direction, so a five cannot start on one."""

import sys


def solve(stones: dict[tuple[int, int], str]) -> str:
    crossed_off: set[tuple[int, int]] = set()
    for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
        for (x, y), colour in stones.items():
            if (x, y) in crossed_off or stones.get((x - dx, y - dy)) == colour:
                continue
            run = [(x, y)]
            while stones.get(ahead := (run[-1][0] + dx, run[-1][1] + dy)) == colour:
                run.append(ahead)
            if len(run) == 5:
                return f"{colour}\n{y} {x}"
            if len(run) > 5:
                crossed_off.update(run)
    return "0"


count, *cells = sys.stdin.read().split()
for t in range(int(count)):
    board = cells[361 * t : 361 * (t + 1)]
    print(solve({(i % 19 + 1, i // 19 + 1): v for i, v in enumerate(board) if v != "0"}))
