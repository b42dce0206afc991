"""A group's `values`. Each gives a domain inside the contract's, and inherits whatever it does not say."""

from typing import Any, TypeVar

from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.contract.bounds.arithmetic import least_gap, tightest
from ojharness.contract.language.domains.brackets import Brackets, NeverBalanced
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.decimals import Decimals
from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.patterns import Patterns
from ojharness.contract.language.domains.patterns_within import PatternsWithin
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.expressions import Expr
from ojharness.contract.language.faults import quote
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.parse_expression import NUMBERS, constant_range
from ojharness.contract.language.symbols import HUGE

R = TypeVar("R", bound=Ranged)


class Outside(Exception):
    """The group's domain has values that the contract's lacks."""


def narrowed_domain(base: Domain, where: Declaration) -> Domain:
    node = where.node
    if isinstance(base, Choices):
        return _some_choices(base, where)
    if isinstance(base, Strings):
        return _some_strings(base, where)
    if isinstance(base, Decimals):
        return _some_decimals(base, where)
    assert isinstance(base, Integers)
    if isinstance(node.value, dict):
        return _between(base, *where.range(node.fields(("integer", "digits")).get("integer", node)))
    if Choices.from_text(where):
        listed = [constant_range(replace(node, value=word), -HUGE)[0] for word in node.text().split("|")]
        return _listed_integers(base, Choices(tuple(dict.fromkeys(listed))), where)
    return _between(base, *where.range(node))


def _between(base: R, low: Expr, high: Expr) -> R:
    """Only a number can be outside. `1..n` means as much of that as the contract allows, and so does `1..9`
    where the contract says `1..n`."""
    for own, bound, sign in ((low, base.low, -1), (high, base.high, 1)):
        if not own.names and not bound.names and sign * own.term[1] > sign * bound.term[1]:
            raise Outside
    if least_gap(low, base.high) > 0 or least_gap(base.low, high) > 0:
        raise Outside
    if not any(bound.names for bound in (low, high, *base.bounds)):
        if low.term[1] > base.high.term[1] or high.term[1] < base.low.term[1]:
            raise Outside
        return replace(base, low=low, high=high)
    return replace(base, low=tightest("low", [low, base.low]), high=tightest("high", [high, base.high]))


def _some_choices(base: Choices, where: Declaration) -> Choices:
    words = [word.strip() for word in where.node.text().split("|")]
    if base.are_integers and len(words) == 1:
        low, high = constant_range(where.node, -HUGE)
        words = [str(option) for option in base.options if low <= int(option) <= high]
        if low < base.symbol.least or high > base.symbol.most:
            raise Outside
    if not words or not set(words) <= set(map(str, base.options)):
        raise Outside
    options: Any = tuple(option for option in base.options if str(option) in words)
    return Choices(options)


def _listed_integers(base: Integers, choices: Choices, where: Declaration) -> Domain:
    least, most = choices.symbol.least, choices.symbol.most
    if least < base.low.least or most > base.high.most:
        raise Outside
    if most - least + 1 == len(choices.options):
        return _between(base, where.expression(str(least)), where.expression(str(most)))
    if type(base) is not Integers or least < base.low.most or most > base.high.least:
        raise where.node.error(
            f"give a range here, and list the values in a rule: x == {least} or x == {most}"
        )
    return choices


def _some_decimals(base: Decimals, where: Declaration) -> Decimals:
    is_mapping = isinstance(where.node.value, dict)
    fields = where.node.fields(("decimal", "places")) if is_mapping else {"decimal": where.node}
    if "places" in fields:
        least, most = constant_range(fields["places"], 0)
        if least < base.min_places or most > base.max_places:
            raise Outside
        base = replace(base, min_places=least, max_places=most)
    narrowed = _between(base, *where.range(fields["decimal"], NUMBERS)) if "decimal" in fields else base
    fewest, most_steps = narrowed.widest_steps
    if fewest > most_steps:
        raise Outside
    return narrowed


def _some_strings(base: Strings, where: Declaration) -> Strings:
    node = where.node
    if not isinstance(node.value, dict):
        raise node.error(
            f"expected {{length: lo..hi}}, {{chars: ...}} or {{pattern: ...}}, found {quote(node.text())}"
        )
    fields = node.fields(("chars", "text", "length", "pattern"))
    is_open = isinstance(base, Patterns) and not base.is_bounded
    plain = Strings(base.low, base.high, base.alphabet, base.declared_as)
    if "length" in fields:
        low, high = where.range(fields["length"])
        plain = _between(replace(plain, high=high) if is_open else plain, low, high)
    if letters := {key: value for key, value in fields.items() if key in ("chars", "text")}:
        own = Strings.from_mapping({**letters, "length": replace(node, value="1")}, where)
        if not set(own.alphabet) <= set(base.alphabet):
            raise Outside
        plain = replace(plain, alphabet=own.alphabet, declared_as=own.declared_as)
    if "pattern" in fields or isinstance(base, Patterns):
        return _matching(base, plain, fields, where)
    try:
        return (Brackets.among(plain) or plain) if isinstance(base, Brackets) else plain
    except NeverBalanced:
        raise Outside from None


def _matching(base: Strings, plain: Strings, fields: dict[str, Node], where: Declaration) -> Strings:
    """Words come from the group's pattern, or else the contract's, and must keep all the rest as well."""
    pattern = Patterns.from_mapping(fields, where) if "pattern" in fields else base
    assert isinstance(pattern, Patterns)
    if not set(pattern.alphabet) <= set(base.alphabet):
        raise Outside
    is_open = isinstance(base, Patterns) and not base.is_bounded and "length" not in fields
    if least_gap(pattern.low, plain.high) > 0 and not is_open:
        raise Outside
    if pattern.is_bounded and least_gap(plain.low, pattern.high) > 0:
        raise Outside
    also = base.regex if isinstance(base, Patterns) else ""
    return PatternsWithin.of(pattern, plain, also, is_open=is_open)
