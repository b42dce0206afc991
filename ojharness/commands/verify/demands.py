"""What a contract demands, one thing at a time, each with looser contracts that lack just that.

A looser contract is an edit of the `input` block, compiled again, so all that follows from a bound moves too.
"""

import ast
import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

from ojharness.base.text import count_of
from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import Contract, compile_input
from ojharness.contract.bounds.list_lengths import conjuncts
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.decimals import Decimals
from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.expressions import evaluator
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.parse_expression import NUMBERS, parse_expression
from ojharness.errors import UsageError
from ojharness.inference.facts import Side
from ojharness.inference.rounding import Number, number_text

Block = dict[str, Any]  # An `input` block as strings, lists and dicts.

CASES = "the number of cases"
_RANGE_KEYS = ("length", "decimal", "integer")
_MOST_OTHERS = 6  # Of the values next to some choices.
_OUTSIDERS = "aA0#."  # Each is tried, if an alphabet lacks it.
# What holds where a comparison just fails.
_JUST_BROKEN = {
    ast.Lt: "{} == {}",
    ast.Gt: "{} == {}",
    ast.NotEq: "{} == {}",
    ast.LtE: "{} == ({}) + 1",
    ast.GtE: "{} == ({}) - 1",
}


class Demand(Struct, frozen=True):
    """One bound, alphabet or rule."""

    title: str  # As in "n <= 50".
    loosened: tuple[Block, ...]  # Each lets some inputs break it, and asks nothing less otherwise.
    subject: str  # The name that it is about, or the whole rule that it is a part of.
    part: Side | Literal["spelling", "places", "rule", "total"]
    limit: Number | None = None  # Of a bound that is a number.
    step: Number = 0  # From that to the nearest value beyond it.
    pins: dict[str, str] = {}  # They lead to an input that breaks it, like `cases`.
    cases: int | None = None


def compiled(block: Block) -> Contract:
    """Raises UsageError."""
    return compile_input(
        parse_yaml(json.dumps(block, ensure_ascii=False).encode(), "a contract", known_good=True)
    )


def demands_of(block: Block) -> list[Demand]:
    contract = compiled(block)
    values = {
        name: text
        for names, text in block.get("values", {}).items()
        for name in names.replace(",", " ").split()
    }
    rules = block.get("rules") or []
    block = block | {"values": values, "rules": [rules] if isinstance(rules, str) else rules}
    domains = {node.name: node.domain for node in Inventory(contract.body).values}
    return [
        *_of_frame(block, contract),
        *(demand for name, domain in domains.items() for demand in _of_domain(block, name, domain)),
        *(demand for at in range(len(block["rules"])) for demand in _of_rule(block, at)),
    ]


def _of_frame(block: Block, contract: Contract) -> Iterator[Demand]:
    frame = contract.frame

    def with_cases(**changes: object) -> tuple[Block]:
        return (block | {"cases": block["cases"] | changes},)

    if "count" in block.get("cases", ()) and frame.max_cases and not frame.counter:
        least, most = frame.min_cases, frame.max_cases
        looser = with_cases(count=f"{max(least - 1, 0)}..{most + 1}")
        yield Demand(f"{CASES} <= {most}", looser, CASES, "high", most, 1, cases=most + 1)
        if least:
            yield Demand(f"{CASES} >= {least}", looser, CASES, "low", least, -1, cases=least - 1)
    for total, text in zip(frame.totals, block["cases"]["total"] if frame.totals else (), strict=True):
        if total.term.most > 0:
            looser = with_cases(total=block["cases"]["total"] | {text: str(total.limit + total.term.most)})
            pins, cases = dict.fromkeys(total.term.names, "max"), total.limit // total.term.most + 1
            yield Demand(
                f"the total of {text} <= {total.limit}", looser, text, "total", pins=pins, cases=cases
            )


def _of_domain(block: Block, name: str, domain: Domain) -> Iterator[Demand]:
    declared = block["values"][name]

    def with_domain(text: object) -> Block:
        return block | {"values": block["values"] | {name: text}}

    if isinstance(domain, Choices):
        numbers = sorted(map(int, domain.options)) if domain.are_integers else []
        others = [
            str(number + step) for number in numbers for step in (1, -1) if number + step not in numbers
        ]
        others = others or [f"{domain.options[0]}x", str(domain.options[0]).swapcase(), "?"]
        looser = tuple(
            with_domain(f"{domain.describe()} | {other}") for other in [*dict.fromkeys(others)][:_MOST_OTHERS]
        )
        yield Demand(f"{name} is {domain.describe()}", looser, name, "spelling")
    if isinstance(domain, Strings) and "pattern" in declared:
        letters = "".join(char for char in domain.letters if char.isalnum()) or "a"
        plain = (
            {"chars": chars, "length": f"1..{domain.high.most + 1}"} for chars in (letters, letters + "#")
        )
        yield Demand(
            f"{name} matches {declared['pattern']}", tuple(map(with_domain, plain)), name, "spelling"
        )
        return
    if isinstance(domain, Strings):
        key = "text" if "text" in declared else "chars"
        outsiders = [char for char in _OUTSIDERS if char not in domain.alphabet]
        wider = tuple(with_domain(declared | {key: char + declared[key]}) for char in outsiders)
        yield Demand(f"{name} has only the characters {domain.declared_as}", wider, name, "spelling")
    if not isinstance(domain, Ranged):
        return
    if isinstance(domain, Decimals) and isinstance(declared, str):
        declared = {"decimal": declared, "places": str(domain.max_places)}
    if isinstance(domain, Decimals):
        finer = (with_domain(declared | {"places": str(domain.max_places + 1)}),)
        yield Demand(
            f"{name} has at most {count_of(domain.max_places, 'decimal place')}", finer, name, "places"
        )
    subject = f"len({name})" if domain.length else name
    unit = Decimal(1).scaleb(-domain.max_places) if isinstance(domain, Decimals) else 1
    for side, step, relation in (("low", -unit, ">="), ("high", unit, "<=")):
        ends = {"low": domain.low.text, "high": domain.high.text}
        for bound, limit, moved in _moved_bounds(ends[side], "max" if side == "low" else "min", step):
            span = "{low}..{high}".format(**ends | {side: moved})
            changed = (
                span
                if isinstance(declared, str)
                else declared | {k: span for k in _RANGE_KEYS if k in declared}
            )
            pin = ("min" if side == "low" else "max") if limit is None else number_text(limit + step)
            title, looser = f"{subject} {relation} {bound}", (with_domain(changed),)
            yield Demand(title, looser, name, "low" if side == "low" else "high", limit, step, {subject: pin})


def _moved_bounds(end: str, joiner: str, step: Number) -> Iterator[tuple[str, Number | None, str]]:
    """Each bound of an end such as `min(n, 100)`, its value if it has one, and the end with it moved."""
    match ast.parse(end, mode="eval").body:
        case ast.Call(func=ast.Name(id=function), args=[_, _, *_] as arguments) if function == joiner:
            bounds = [ast.get_source_segment(end, one) or "" for one in arguments]
        case _:
            bounds = [end]
    for at, bound in enumerate(bounds):
        limit = _value_of(bound)
        moved = [
            *bounds[:at],
            f"({bound}) + {number_text(step)}" if limit is None else number_text(limit + step),
            *bounds[at + 1 :],
        ]
        yield bound, limit, f"{joiner}({', '.join(moved)})" if bounds[1:] else moved[0]


def _value_of(bound: str) -> Number | None:
    try:
        value: Number = evaluator(parse_expression(bound, parse_yaml(b"", ""), {}, NUMBERS))({})
    except UsageError:  # It has a name in it.
        return None
    return value


def _of_rule(block: Block, at: int) -> Iterator[Demand]:
    """A demand for each comparison or call of one rule."""
    rule = " ".join(block["rules"][at].split())
    parts: list[tuple[str, str | None]] = []  # Each with what holds where it just fails.
    for tree in conjuncts(ast.parse(rule, mode="eval").body):
        if not isinstance(tree, ast.Compare):
            parts.append((ast.get_source_segment(rule, tree) or "", None))
            continue
        sides = [f"{ast.get_source_segment(rule, one)}" for one in (tree.left, *tree.comparators)]
        for left, operator, right in zip(sides, tree.ops, sides[1:], strict=False):
            symbol = ast.unparse(ast.Compare(ast.Name("a"), [operator], [ast.Name("b")]))[2:-2]
            broken = _JUST_BROKEN.get(type(operator))
            parts.append((f"{left} {symbol} {right}", broken and broken.format(left, right)))
    for index, (text, broken) in enumerate(parts):
        others = [*block["rules"][:at], *block["rules"][at + 1 :]]
        others += [other for other, _ in (*parts[:index], *parts[index + 1 :])]
        variants = [others, [*others, broken or f"not ({text})"]]
        yield Demand(text, tuple(block | {"rules": rules} for rules in variants), rule, "rule")
