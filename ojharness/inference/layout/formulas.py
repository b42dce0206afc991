"""The small expressions that inference tries as counts and as bounds, such as `n-1` and `n*m`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import Any

from msgspec import Struct

from ojharness.inference.terms import Call, Name, Term, call, names_in, substituted, term, value_of

SLOT_PREFIX = "§"  # The search names each value by this and its place. No identifier has it.

Numbers = Mapping[str, int]  # The integers that have been read, by name.


class Template:
    """An expression over the blanks x0, x1 and so on. There is one of each, so `is` compares them."""

    def __init__(
        self, blank: Term, compute: Callable[..., Any], cost: float, *, ordered: bool = False
    ) -> None:
        self.blank, self.compute = blank, compute
        self.cost = cost  # How seldom real formats use it.
        self.ordered = ordered  # Whether it matters which name comes first.
        self.names = len(names_in(blank))

    def __reduce__(self) -> tuple[Callable[[Term], Template], tuple[Term]]:
        return _template, (self.blank,)

    def __repr__(self) -> str:
        return f"Template({self.blank!r})"


class Formula(Struct, frozen=True):
    """A template with its names, of which `index(rows)` may be one."""

    template: Template
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, whole: Term) -> Formula:
        """The formula for any term over integers and positions in lists."""
        names = tuple(dict.fromkeys(_inputs_of(whole)))
        blanks = dict(zip(map(_term_for, names), _blanks(len(names)), strict=True))
        return cls(_template(substituted(whole, blanks)), names)

    @property
    def term(self) -> Term:
        filled = dict(zip(_blanks(len(self.names)), map(_term_for, self.names), strict=True))
        return substituted(self.template.blank, filled)

    @property
    def is_name(self) -> bool:
        return self.template is NAME

    def value(self, numbers: Numbers) -> int | None:
        """Compute it. None if one of its names holds no integer, or it has no value."""
        try:
            value: int | None = self.template.compute(*[numbers[name] for name in self.names])
        except KeyError:
            return None
        return value


def _blanks(count: int) -> list[Term]:
    return [Name(f"x{index}") for index in range(count)]


def _inputs_of(whole: Term) -> Iterator[str]:
    match whole:
        case Name(name):
            yield name
        case Call("index", (Name(name),)):
            yield position_in(name)
        case Call(_, operands):
            for operand in operands:
                yield from _inputs_of(operand)


def _term_for(name: str) -> Term:
    if is_position(name):
        return call("index", Name(name.removeprefix("index(").removesuffix(")")))
    return Name(name)


def _power_of_two(exponent: int) -> int:
    """2 to that power, or -1, which counts nothing, if the exponent is absurd."""
    return 1 << exponent if 0 <= exponent < 64 else -1


NAME = Template(term("x0"), lambda n: n, 0.0)
NEGATED = Template(term("-x0"), lambda n: -n, 1.0)
DIFFERENCE = Template(term("x0-x1"), lambda n, m: n - m, 1.8, ordered=True)
PRODUCT = Template(term("x0*x1"), lambda n, m: n * m, 1.5)
PAIRS = Template(term("x0*(x0-1)//2"), lambda n: n * (n - 1) // 2, 1.8)
LESS_ONE = Template(term("x0-1"), lambda n: n - 1, 0.6)
_TWICE = Template(term("2*x0"), lambda n: 2 * n, 1.0)
_SUM = Template(term("x0+x1"), lambda n, m: n + m, 1.6)
_POWER = Template(term("2**x0"), _power_of_two, 1.6)
_HALF = Template(term("x0//2"), lambda n: n // 2, 2.2)

COUNTS = (
    *(NAME, LESS_ONE, _TWICE, PRODUCT, _SUM, _POWER, DIFFERENCE, PAIRS, _HALF),
    Template(term("x0+1"), lambda n: n + 1, 1.0),
    Template(term("x0-2"), lambda n: n - 2, 1.6),
    Template(term("3*x0"), lambda n: 3 * n, 1.6),
    Template(term("4*x0"), lambda n: 4 * n, 2.0),
    Template(term("x0*x0"), lambda n: n * n, 1.6),
    Template(term("2*x0-1"), lambda n: 2 * n - 1, 1.8),
    Template(term("2*x0+1"), lambda n: 2 * n + 1, 1.8),
    Template(term("2*x0-2"), lambda n: 2 * n - 2, 2.8),
    Template(term("2**x0-1"), lambda n: _power_of_two(n) - 1, 2.0),
    Template(term("x0-x1+1"), lambda n, m: n - m + 1, 2.0, ordered=True),
)
# A bound may also be one more or one less than any of these.
BOUNDS = (NAME, NEGATED, _TWICE, PRODUCT, _SUM, DIFFERENCE, PAIRS, _POWER, _HALF)
GROWING = (_TWICE, PRODUCT, _SUM, _POWER)  # These are seldom less than one of their names.


@cache
def _template(blank: Term) -> Template:
    """One of the templates above, or a new one that is slower to compute."""

    def compute(*values: int) -> int | None:
        value = value_of(blank, dict(zip(_blanks(len(values)), values, strict=True)))
        return value if isinstance(value, int) else None

    known = (template for template in (*COUNTS, *BOUNDS) if template.blank == blank)
    return next(known, None) or Template(blank, compute, 0.0)


def formulas(templates: Sequence[Template], names: Sequence[str]) -> Iterator[Formula]:
    """Every way to fill these templates with these names."""
    for template in templates:
        choose = permutations if template.ordered else combinations
        yield from (Formula(template, chosen) for chosen in choose(names, template.names))


def position_in(list_name: str) -> str:
    """The name under which the position of the current row of a list is known."""
    return f"index({list_name})"


def is_position(name: str) -> bool:
    return name.startswith("index(")
