"""A Xiangqi position as a picture in plain text."""

from __future__ import annotations

from xiangqi import NAMES, Case, Point, attackers, steps, unpack

EMPTY_BOARD = """\
     1   2   3   4   5   6   7   8   9
 1   ┌───┬───┬───┬───┬───┬───┬───┬───┐
     │   │   │   │ ╲ │ ╱ │   │   │   │
 2   ├───┼───┼───┼───┼───┼───┼───┼───┤
     │   │   │   │ ╱ │ ╲ │   │   │   │
 3   ├───┼───┼───┼───┼───┼───┼───┼───┤
     │   │   │   │   │   │   │   │   │
 4   ├───┼───┼───┼───┼───┼───┼───┼───┤
     │   │   │   │   │   │   │   │   │
 5   ├───┴───┴───┴───┴───┴───┴───┴───┤
     │  ~ ~ ~ ~ ~  river  ~ ~ ~ ~ ~  │
 6   ├───┬───┬───┬───┬───┬───┬───┬───┤
     │   │   │   │   │   │   │   │   │
 7   ├───┼───┼───┼───┼───┼───┼───┼───┤
     │   │   │   │   │   │   │   │   │
 8   ├───┼───┼───┼───┼───┼───┼───┼───┤
     │   │   │   │ ╲ │ ╱ │   │   │   │
 9   ├───┼───┼───┼───┼───┼───┼───┼───┤
     │   │   │   │ ╱ │ ╲ │   │   │   │
10   └───┴───┴───┴───┴───┴───┴───┴───┘"""
LEGEND_COLUMN = 42
BLACK_GENERAL, COVERED, ESCAPE = "[g]", " × ", " ○ "

# No fixed black or white, so that the picture reads on light and dark terminals.
STYLES = {
    r"[─│┌┐└┘├┤┬┴┼╲╱]+|\d+": "dim",
    r"~[~ ]*river[~ ]*~": "cyan",
    r"\([GRHC]\)": "bold red",
    r"<[GRHC]>": "bold red underline",
    r"\[g\]": "bold reverse",
    "×": "red",
    "○": "bold green",
}


def draw(case: Case) -> str:
    """The board, with each step of the black general marked as covered or as a way out."""
    general, red = unpack(case)
    marks: dict[Point, str] = {point: f"({kind})" for point, kind in red.items()}
    for step in steps(general):
        if not attackers(red, step):
            marks[step] = f"<{red[step]}>" if step in red else ESCAPE
        elif step not in red:
            marks[step] = COVERED
    marks[general] = BLACK_GENERAL

    lines = EMPTY_BOARD.split("\n")
    for (row, col), mark in marks.items():
        line = lines[2 * row - 1]
        lines[2 * row - 1] = line[: 4 * col] + mark + line[4 * col + 3 :]

    meanings = {BLACK_GENERAL: "black general"}
    meanings.update({f"({kind})": name for kind, name in NAMES.items()})
    meanings.update({COVERED: "covered", ESCAPE: "way out"})
    meanings.update({f"<{kind}>": "can be taken" for kind in NAMES})
    legend = [f"{mark} {meaning}" for mark, meaning in meanings.items() if mark in marks.values()]
    for index, entry in enumerate(legend, start=1):
        lines[index] = lines[index].ljust(LEGEND_COLUMN) + entry
    return "\n".join(line.rstrip() for line in lines)
