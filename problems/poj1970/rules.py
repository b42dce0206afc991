"""The hooks of The Game: which boards are legal, their picture, why an answer is right, simpler boards."""

from __future__ import annotations

from collections.abc import Iterator

from gomoku import BLACK, COLOURS, SIZE, WHITE, Case, Run, fives, runs, unpack
from gomoku_situations import SITUATIONS, situations

__all__ = ["SITUATIONS", "STYLES", "at_most_one_five", "draw", "explain", "simplify", "situations"]

STONES = {BLACK: "●", WHITE: "○"}
STAR_LINES = (4, 10, 16)
LINE_NAMES = {
    "horizontal": "in a row",
    "vertical": "in a column",
    "falling": "on a falling diagonal",
    "rising": "on a rising diagonal",
}

# No fixed black or white, so that the picture reads on light and dark terminals.
STYLES = {r"[·+]|\d+": "dim", "[●○]": "bold", r"\[[●○ ]\]": "bold green"}


def at_most_one_five(case: Case) -> str | None:
    """None for a legal board, else two of its fives."""
    found = fives(unpack(case))
    if len(found) <= 1:
        return None
    return f"only one five may win, but {_describe(found[0])} and {_describe(found[1])}"


def draw(case: Case) -> str:
    """The board, with the stones of a winning five in brackets."""
    winning = {point for five in fives(unpack(case)) for point in five.points()}
    lines = ["   " + "".join(f"{col:2} " for col in range(1, SIZE + 1))]
    for row, stones in enumerate(case["board"], start=1):
        line = f"{row:2} "
        for col, stone in enumerate(stones, start=1):
            mark = STONES.get(stone, "+" if row in STAR_LINES and col in STAR_LINES else "·")
            line += f"[{mark}]" if (row, col) in winning else f" {mark} "
        lines.append(line)
    lines += ["", "    ● black (1)   ○ white (2)" + ("   [ ] the winning five" if winning else "")]
    return "\n".join(line.rstrip() for line in lines)


def explain(case: Case) -> str:
    """The five that wins, or the run that comes nearest to it."""
    stones = unpack(case)
    found = fives(stones)
    overline = min(runs(stones, 6), key=lambda run: run.length, default=None)
    if found:
        first = "top" if found[0].direction == "vertical" else "left-most"
        reason = f"{_describe(found[0])}; the answer names its {first} stone"
        return reason + (f"\n{_describe(overline)}, but more than five do not win" if overline else "")
    if overline:
        return f"nobody wins: {_describe(overline)}, but more than five do not win"
    longest = max(runs(stones, 2), key=lambda run: run.length, default=None)
    if longest:
        return f"nobody wins: {_describe(longest)}, and no run is longer"
    if any(stones.values()):
        return "nobody wins: no two stones of a colour touch"
    return "nobody wins: the board is empty"


def simplify(case: Case) -> Iterator[Case]:
    """Changes that need many stones to move at once."""
    board = case["board"]
    stones = {(r, c): stone for r, row in enumerate(board) for c, stone in enumerate(row) if stone}
    if not stones:
        return
    # One long run is often the whole story, and removing stones one by one would break it.
    for run in sorted(runs(unpack(case), 4), key=lambda run: abs(run.length - 5))[:8]:
        if run.length < len(stones):
            yield _case({(row - 1, col - 1): run.colour for row, col in run.points()})
    rows, cols = [r for r, _ in stones], [c for _, c in stones]
    # Which way is simpler is for the shrinker to say, so offer both corners.
    slides = [(-min(rows), -min(cols)), (SIZE - 1 - max(rows), SIZE - 1 - max(cols))]
    slides += [part for down, right in slides for part in ((down, 0), (0, right))]
    for down, right in dict.fromkeys(slides):
        if down or right:
            yield _case({(r + down, c + right): stone for (r, c), stone in stones.items()})
    yield _case({point: BLACK + WHITE - stone for point, stone in stones.items()})
    yield _case({(r, SIZE - 1 - c): stone for (r, c), stone in stones.items()})
    yield _case({(c, r): stone for (r, c), stone in stones.items()})


def _case(stones: dict[tuple[int, int], int]) -> Case:
    return {"board": [[stones.get((r, c), 0) for c in range(SIZE)] for r in range(SIZE)]}


def _describe(run: Run) -> str:
    (row, col), (last_row, last_col) = run.start, run.point(run.length - 1)
    ends = f"from {row},{col} to {last_row},{last_col}"
    return f"{COLOURS[run.colour]} has {run.length} {LINE_NAMES[run.direction]} {ends}"
