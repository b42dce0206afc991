"""Shapes of grids, drawn with "." for an open cell and "#" for a wall."""

from collections.abc import Callable
from random import Random

Shape = Callable[[Random, int, int], list[str]]


def _snake(rng: Random, height: int, width: int) -> list[str]:
    """One corridor that winds through every other row."""
    wall = "#" * (width - 1)
    rows = ["." * width, wall + ".", "." * width, "." + wall] * (height // 4 + 1)
    return [*rows[: height - 1], "." * width]


def _checkered(rng: Random, height: int, width: int) -> list[str]:
    row = ".#" * (width // 2 + 1)
    return [row[at % 2 :][:width] for at in range(height)]


def _rings(rng: Random, height: int, width: int) -> list[str]:
    outer = "".join(".#"[min(at, width - 1 - at) % 2] for at in range(width))
    depths = (min(at, height - 1 - at, width // 2) for at in range(height))
    return [
        outer[:depth] + ".#"[depth % 2] * (width - 2 * depth) + outer[width - depth :] for depth in depths
    ]


def _scattered(share: float) -> Shape:
    def scatter(rng: Random, height: int, width: int) -> list[str]:
        walls = round(256 * share)
        table = b"#" * walls + b"." * (256 - walls)
        return [rng.randbytes(width).translate(table).decode() for _ in range(height)]

    return scatter


GRIDS: dict[str, Shape] = {
    "empty": lambda rng, height, width: ["." * width] * height,
    "full": lambda rng, height, width: ["#" * width] * height,
    "snake": _snake,
    "checkered": _checkered,
    "stripes": lambda rng, height, width: [".#"[at % 2] * width for at in range(height)],
    "rings": _rings,
    "scattered": _scattered(0.05),
    "maze": _scattered(0.38),  # About the most walls that still leave a way across.
}


def open_and_wall(rng: Random, letters: str) -> str:
    """The characters for an open cell and a wall: the usual ones if the alphabet has them, or any two."""
    if len(letters) < 3 and "." not in letters:
        return letters[0] + letters[-1]
    floor = "." if "." in letters else rng.choice(letters)
    others = letters.replace(floor, "") or floor
    return floor + next((wall for wall in "#*Xx" if wall in others), rng.choice(others))
