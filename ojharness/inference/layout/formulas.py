"""The small expressions that inference tries as counts and as bounds, such as `n-1` and `n*m`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from msgspec import Struct

MARK = "§"  # A value is known by this and its place in the layout, until it gets a name.

Numbers = Mapping[str, int]  # The integers that have been read, by name.


class Template(NamedTuple):
    """An expression over any names. Its cost says how seldom real formats use it."""

    text: str
    compute: Callable[..., int]
    cost: float
    names: int = 1
    ordered: bool = False  # Whether it matters which name comes first.

    def __reduce__(self) -> tuple[Callable[..., "Template"], tuple[str, float]]:
        """A lambda does not pickle, and templates are told apart by identity."""
        return _template, (self.text, self.cost)


class Formula(Struct, frozen=True):
    """A template with its names."""

    template: Template
    names: tuple[str, ...] = ()

    @classmethod
    def constant(cls, value: int, cost: float) -> "Formula":
        return cls(_template(str(value), cost))

    @property
    def text(self) -> str:
        return self.template.text.format(*self.names)

    @property
    def is_name(self) -> bool:
        return self.template is NAME

    def value(self, numbers: Numbers) -> int | None:
        """None if one of its names holds no integer."""
        try:
            return self.template.compute(*[numbers[name] for name in self.names])
        except KeyError:
            return None


def _power_of_two(exponent: int) -> int:
    return 1 << exponent if 0 <= exponent < 64 else -1


NAME = Template("{}", lambda n: n, 0.0)
NEGATED = Template("-{}", lambda n: -n, 1.0)
DIFFERENCE = Template("{}-{}", lambda n, m: n - m, 1.8, 2, ordered=True)
PRODUCT = Template("{}*{}", lambda n, m: n * m, 1.5, 2)
PAIRS = Template("{0}*({0}-1)//2", lambda n: n * (n - 1) // 2, 1.8)
LESS_ONE = Template("{}-1", lambda n: n - 1, 0.6)
_TWICE = Template("2*{}", lambda n: 2 * n, 1.0)
_SUM = Template("{}+{}", lambda n, m: n + m, 1.6, 2)
_POWER = Template("2**{}", _power_of_two, 1.6)
_HALF = Template("{}//2", lambda n: n // 2, 2.2)

COUNTS = (
    *(NAME, LESS_ONE, _TWICE, PRODUCT, _SUM, _POWER, DIFFERENCE, PAIRS, _HALF),
    Template("{}+1", lambda n: n + 1, 1.0),
    Template("{}-2", lambda n: n - 2, 1.6),
    Template("3*{}", lambda n: 3 * n, 1.6),
    Template("4*{}", lambda n: 4 * n, 2.0),
    Template("{0}*{0}", lambda n: n * n, 1.6),
    Template("2*{}-1", lambda n: 2 * n - 1, 1.8),
    Template("2*{}+1", lambda n: 2 * n + 1, 1.8),
    Template("2*{}-2", lambda n: 2 * n - 2, 2.2),
    Template("2**{}-1", lambda n: _power_of_two(n) - 1, 2.0),
    Template("{}-{}+1", lambda n, m: n - m + 1, 2.0, 2, ordered=True),
)
# A bound may also be one more or one less than any of these.
BOUNDS = (NAME, NEGATED, _TWICE, PRODUCT, _SUM, DIFFERENCE, PAIRS, _POWER, _HALF)
GROWING = (_TWICE, PRODUCT, _SUM, _POWER)  # These are seldom less than one of their names.


def _template(text: str, cost: float) -> Template:
    known = (template for template in (*COUNTS, *BOUNDS) if template.text == text)
    return next(known, None) or Template(text, lambda: int(text), cost, 0)


def formulas(templates: Sequence[Template], names: Sequence[str]) -> Iterator[Formula]:
    for template in templates:
        choose = permutations if template.ordered else combinations
        yield from (Formula(template, chosen) for chosen in choose(names, template.names))


def position_in(list_name: str) -> str:
    return f"index({list_name})"


def is_position(name: str) -> bool:
    return name.startswith("index(")
