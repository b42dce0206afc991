"""Recipes for a search: the classic worst cases first, then mixtures and changes of them."""

from random import Random

from ojharness.contract.generate.shapes.numbers import AGAINST_HASHES
from ojharness.contract.generate.shapes.subjects import OF_QUERIES, ONLY, Kind, Subject, subjects_of
from ojharness.contract.language.tree import Contract

Shapes = tuple[tuple[str, str], ...]

# The shape of single values; and others, of which each subject takes the first that it has.
_THEMES = (
    ("max", "path whole deepest one-letter empty nested max"),
    ("max", "star hub periodic snake flat identity"),
    ("random", ""),
    ("max", "many"),
    ("large", "vocabulary"),
    ("middle", "reversed-path diameter long palindrome full hills decreasing"),
    ("large", "shuffled-path two-letters scattered large"),
    ("min", "broom prefixes fibonacci checkered increasing"),
    ("scale", "packed thin scale"),
    ("max", "caterpillar alternating from-hub odd-end stripes zigzag"),
    ("prime", "large-first binary phases points last-letter maze prime"),
    ("max", "shuffled-star suffixes rings min"),
    ("all-ones", "grid nested increasing ends"),
    ("power", "spider sliding equal powers"),
    ("middle", "dense decreasing organ-pipe"),
    ("max", "reversed-star few-values few-words"),
    ("small", "cliques cycle two-values"),
    ("middle", "small-cliques countdown"),
)
_EXTREME_VALUES = ("max", "max", "large", "random")


def classics(contract: Contract, *, against_hashes: bool) -> list[Shapes]:
    """The classic worst cases of this contract, all different. Those that find most come first."""
    subjects = subjects_of(contract)
    themed = [_themed(subjects, value, others.split()) for value, others in _THEMES]
    sizes = [one.name for one in subjects if one.kind is Kind.SIZE]
    # One size at its bound and the others not, which also gets past a bound on their product.
    lopsided = [
        dict.fromkeys([other for other in sizes if other != name], "small")
        for name in sizes
        if len(sizes) > 1
    ]
    outer = [one.name for one in subjects if one.kind is Kind.SIZE and not one.lists]
    if len(outer) > 1:
        lopsided += [{outer[0]: "root", outer[1]: "complete"}, {outer[1]: "sparse"}]
    lopsided += [{one.name: "min"} for one in subjects if one.kind is Kind.SIZE and one.lists]
    kinds = [{one.name: shape} for one in subjects for shape in one.shapes if shape.startswith(ONLY)]
    hashes = [_themed(subjects, "max", [shape]) for shape in AGAINST_HASHES if against_hashes]
    recipes = [
        *themed[:5],
        *hashes,
        *(themed[1] | kind for kind in kinds),
        *themed[5:9],
        *(themed[2] | sizing for sizing in lopsided),
        *(themed[0] | kind for kind in kinds),
        *themed[9:],
        *(themed[number] | sizing for number in (0, 4) for sizing in lopsided),
    ]
    return list(dict.fromkeys(_without_defaults(subjects, recipe) for recipe in recipes))


def mixed(contract: Contract, rng: Random, *, against_hashes: bool) -> Shapes:
    """A theme with some changes, or every shape by chance."""
    subjects = subjects_of(contract)
    value, others = rng.choice(_THEMES)
    shapes, share = _themed(subjects, value, others.split()), rng.choice((0.3, 0.6, 1))
    for one in subjects:
        if rng.random() < (share / 3 if one.kind in (Kind.SIZE, Kind.CASES) else share):
            shapes[one.name] = _any_shape(one, rng, against_hashes)
    return _without_defaults(subjects, shapes)


def changed(contract: Contract, shapes: Shapes, rng: Random, *, against_hashes: bool) -> Shapes:
    """These shapes, with another one for one subject."""
    subjects = subjects_of(contract)
    [one] = rng.choices(subjects, [len(one.shapes) for one in subjects])
    return _without_defaults(subjects, dict(shapes) | {one.name: _any_shape(one, rng, against_hashes)})


def _themed(subjects: tuple[Subject, ...], value: str, others: list[str]) -> dict[str, str]:
    by_kind = {Kind.SIZE: [], Kind.VALUE: [value]}
    shapes = {}
    for one in subjects:
        shapes[one.name] = next(
            (shape for shape in by_kind.get(one.kind, others) if shape in one.shapes), one.shapes[0]
        )
    return shapes


def _any_shape(subject: Subject, rng: Random, against_hashes: bool) -> str:
    if subject.kind is Kind.VALUE and rng.random() < 0.4:
        return rng.choice(_EXTREME_VALUES)
    if subject.kind is Kind.ROWS and rng.random() < 0.3:
        return subject.shapes[0]  # Its fields then have their own.
    return rng.choice([shape for shape in subject.shapes if against_hashes or shape not in AGAINST_HASHES])


def _without_defaults(subjects: tuple[Subject, ...], shapes: dict[str, str]) -> Shapes:
    """The shapes, less those that a subject has anyway and those that have no effect."""
    chosen = {
        one: shapes[one.name] for one in subjects if shapes.get(one.name, one.shapes[0]) != one.shapes[0]
    }
    overruled = {
        name
        for one, shape in chosen.items()
        if shape not in OF_QUERIES and not shape.startswith(ONLY)
        for name in one.pairs
    }
    return tuple((one.name, shape) for one, shape in chosen.items() if one.name not in overruled)
