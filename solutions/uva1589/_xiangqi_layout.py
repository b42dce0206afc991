"""Builds a position piece by piece, so that chosen points are attacked and others are not.

Sets of points are integers of bits, and whatever depends only on geometry is cached on first use.
"""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from xiangqi import POINTS, RED_PALACE, Case, Pieces, Point, path, screens_needed, steps

# A piece attacks a point (first) when a path (second) holds a number of pieces (third).
Aim = tuple[int, int, int]

MOST_PIECES = 7
BIT = {point: 1 << index for index, point in enumerate(POINTS)}
# Every point from which a horse reaches the black palace, and every leg of such a jump.
NEAR_PALACE = tuple((row, col) for row, col in POINTS if row <= 5 and 2 <= col <= 8)
TRIES_PER_PIECE = 6


class Post(NamedTuple):
    """A red piece on a point, with its aims at the black general and at the general's steps."""

    kind: str
    point: Point
    bit: int
    aims: tuple[Aim, ...]
    reach: int


def bits(points: Sequence[Point]) -> int:
    return sum(BIT[point] for point in points)


@cache
def zone(general: Point) -> tuple[int, tuple[Point, ...]]:
    """The points that a mate attacks: the general's own, and its steps."""
    points = (general, *steps(general))
    return bits(points), points


@cache
def post(general: Point, kind: str, point: Point) -> Post:
    aims = tuple(
        (BIT[target], bits(between), screens_needed(kind))
        for target in zone(general)[1]
        if (between := path(kind, point, target)) is not None
    )
    return Post(kind, point, BIT[point], aims, sum(aim[0] for aim in aims))


@cache
def sources(kind: str, target: Point) -> tuple[Point, ...]:
    """The points from which a piece of this kind moves toward `target`, on an empty board."""
    return tuple(p for p in (RED_PALACE if kind == "G" else POINTS) if path(kind, p, target) is not None)


@cache
def _attacks_on(general: Point, kind: str, target: Point) -> list[tuple[Post, int, tuple[Point, ...]]]:
    """Each post that can attack `target`, with its path as bits and as places for a screen."""
    found = []
    for source in sources(kind, target):
        between = tuple(point for point in path(kind, source, target) or () if point != general)
        if source != general and len(between) >= screens_needed(kind):
            found.append((post(general, kind, source), bits(between), between))
    return found


class Layout:
    """A position under construction. A method that returns False has spoilt it: start another."""

    __slots__ = ("aims", "general", "most", "occupied", "random", "red", "spare", "taken")

    def __init__(self, rng: Random, general: Point, most: int = MOST_PIECES) -> None:
        self.random = rng.random
        self.general = general
        self.most = most
        self.red: Pieces = {}
        self.spare = ["R", "R", "H", "H", "C", "C"]
        self.aims: list[Aim] = []
        self.occupied = 0
        self.taken = BIT[general]  # Occupied, or promised to stay empty.

    def add(self, piece: Post) -> None:
        kind, point, bit, aims, _ = piece
        self.red[point] = kind
        self.occupied |= bit
        self.taken |= bit
        self.aims += aims
        if kind != "G":
            self.spare.remove(kind)

    def attacked(self) -> int:
        occupied = self.occupied
        points = 0
        for target, between, screens in self.aims:
            if (occupied & between).bit_count() == screens:
                points |= target
        return points

    def keep_clear(self, points: Sequence[Point]) -> None:
        for point in points:
            self.taken |= BIT[point]

    def is_legal(self) -> bool:
        """Is black in check, and not from the red general?"""
        red_general = next(point for point, kind in self.red.items() if kind == "G")
        own = BIT[self.general]
        return bool(self.attacked() & own) and not self._hits(post(self.general, "G", red_general), own)

    def is_mate(self) -> bool:
        return self.attacked() == zone(self.general)[0]

    def add_red_general(self, spared: int = 0) -> bool:
        """Add the red general where it does not attack `spared`."""
        for _ in range(TRIES_PER_PIECE):
            piece = post(self.general, "G", RED_PALACE[int(self.random() * 9)])
            if piece.bit & self.taken or self._hits(piece, spared):
                continue
            # In the black general's column it needs a shield, which a small position cannot spare.
            if piece.point[1] != self.general[1] or self.most - len(self.red) > 3:
                self.add(piece)
                return self.shield(piece.point)
        return False

    def shield(self, red_general: Point) -> bool:
        """Put a piece between the generals, if they face each other."""
        between = path("G", red_general, self.general)
        return between is None or not self.red.keys().isdisjoint(between) or self._add_screen(between)

    def attack(self, target: Point, kind: str = "", spared: int = 0, wanted: int = 0) -> bool:
        """Add a piece that attacks `target` but not `spared`, and by preference much of `wanted`."""
        random, spare = self.random, self.spare
        room = self.most - len(self.red)
        # With room to spare take the first piece that fits, for variety. Otherwise compare a few.
        enough = 1 if room > wanted.bit_count() else 3
        best, best_score = None, -1
        for _ in range(TRIES_PER_PIECE if room > 0 else 0):
            options = _attacks_on(self.general, kind or spare[int(random() * len(spare))], target)
            piece, between, _ = option = options[int(random() * len(options))]
            lacking = (piece.kind == "C") - (between & self.occupied).bit_count()
            if not 0 <= lacking < room or piece.bit & self.taken:
                continue
            if piece.reach & spared and self._hits(piece, spared):
                continue
            score = (piece.reach & wanted).bit_count() - lacking
            if score >= best_score:
                best, best_score = option, score
            enough -= 1
            if not enough:
                break
        if best is None:
            return False
        piece, between, places = best
        self.add(piece)
        if piece.kind == "C" and not between & self.occupied and not self._add_screen(places):
            return False
        self.taken |= between
        return True

    def close_in(self, spared: int = 0) -> bool:
        """Add pieces until the general and all its steps are attacked, except `spared`."""
        everything, points = zone(self.general)
        while not (attacked := self.attacked()) & spared:
            wanted = everything & ~spared & ~attacked
            if not wanted:
                return True
            targets = [point for point in points if BIT[point] & wanted]
            if not self.attack(targets[int(self.random() * len(targets))], "", spared, wanted):
                return False
        return False

    def scatter(self, count: int, places: Sequence[Point]) -> None:
        """Add pieces on free `places` until there are `count`, whatever they attack."""
        random, spare = self.random, self.spare
        while len(self.red) < count:
            point = places[int(random() * len(places))]
            if not BIT[point] & self.taken:
                self.add(post(self.general, spare[int(random() * len(spare))], point))

    def add_bystanders(self, count: int) -> None:
        """Try to reach `count` pieces with ones that do not change which points are attacked."""
        random, spare = self.random, self.spare
        attacked = self.attacked()
        for _ in range(2 * (count - len(self.red))):
            places = NEAR_PALACE if random() < 0.5 else POINTS
            point = places[int(random() * len(places))]
            if BIT[point] & self.taken:
                continue
            piece = post(self.general, spare[int(random() * len(spare))], point)
            self.add(piece)
            if self.attacked() != attacked:
                self._take_back(piece)
            elif len(self.red) == count:
                return

    def case(self) -> Case:
        """The position, with its pieces in random order."""
        random = self.random
        order = sorted(self.red.items(), key=lambda _: random())
        return {
            "n": len(order),
            "black_row": self.general[0],
            "black_col": self.general[1],
            "pieces": [{"kind": kind, "row": row, "col": col} for (row, col), kind in order],
        }

    def _hits(self, piece: Post, points: int) -> bool:
        for target, between, screens in piece.aims:
            if target & points and (between & self.occupied).bit_count() == screens:
                return True
        return False

    def _add_screen(self, places: Sequence[Point]) -> bool:
        free = [point for point in places if not BIT[point] & self.taken]
        if not free or not self.spare or len(self.red) >= self.most:
            return False
        kind = self.spare[int(self.random() * len(self.spare))]
        self.add(post(self.general, kind, free[int(self.random() * len(free))]))
        return True

    def _take_back(self, piece: Post) -> None:
        """Undo the last `add`. Its point stays taken."""
        del self.red[piece.point]
        del self.aims[len(self.aims) - len(piece.aims) :]
        self.occupied ^= piece.bit
        self.spare.append(piece.kind)
