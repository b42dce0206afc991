"""Lists every legal position with two or three red pieces."""

from collections.abc import Iterator

from _xiangqi_layout import BIT, Post, post
from xiangqi import BLACK_PALACE, POINTS, RED_PALACE, Case, Point, pack


def small_positions() -> Iterator[Case]:
    for with_third in (False, True):
        for general in BLACK_PALACE:
            for red_general in RED_PALACE:
                yield from _with_generals_at(general, red_general, with_third)


def _with_generals_at(general: Point, red_general: Point, with_third: bool) -> Iterator[Case]:
    free = [point for point in POINTS if point not in (general, red_general)]
    posts = [post(general, kind, point) for kind in "RHC" for point in free]
    own, general_bit = BIT[general], BIT[red_general]

    def check_line(piece: Post) -> tuple[int, int]:
        # A piece that does not aim at the general gets a line that no position satisfies.
        return next(((between, screens) for target, between, screens in piece.aims if target == own), (0, 1))

    # Some piece must give check. With those that might listed first, the pairs of all others are skipped.
    posts.sort(key=lambda piece: not piece.reach & own)
    lines = [(piece.kind, piece.point, piece.bit, *check_line(piece)) for piece in posts]
    file, facing_at = check_line(post(general, "G", red_general))
    for index, (kind, point, bit, between, screens) in enumerate(lines):
        if not posts[index].reach & own:
            return
        two = general_bit | bit
        if not with_third:
            if (two & between).bit_count() == screens and (two & file).bit_count() != facing_at:
                yield pack(general, {red_general: "G", point: kind})
            continue
        for kind3, point3, bit3, between3, screens3 in lines[index + 1 :]:
            three = two | bit3
            check = (three & between).bit_count() == screens or (three & between3).bit_count() == screens3
            if check and bit3 != bit and (three & file).bit_count() != facing_at:
                yield pack(general, {red_general: "G", point: kind, point3: kind3})
