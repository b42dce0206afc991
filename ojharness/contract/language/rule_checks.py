"""Checking a list against its rules."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ojharness.contract.language.expressions import Env, evaluator, position_name
from ojharness.contract.language.inventory import Inventory, scalars_of
from ojharness.contract.language.rules.rule import Breach, Rule
from ojharness.contract.language.tables import column_of
from ojharness.contract.language.tree import Array, Field, Line, Repeat

if TYPE_CHECKING:
    from ojharness.contract.language.packed.columns import Column, PackedList

Keys = Callable[[list[Any], Env], list[Any]]
FindBreach = Callable[[list[Any], Env], Breach]

LONG_LIST = 50_000  # From here on, packing a list and loading numpy take less time than they save.


def keys_function(node: Array | Repeat, rule: Rule, first: int = 1) -> Keys:
    """What the rule compares, for each element of a list from position `first`: one value, or a tuple."""
    single = node.single
    names = [key.name for key in rule.keys]
    scalars = {part.name for part in scalars_of(node)}
    if scalars.issuperset(names):
        if single is None:
            pick = itemgetter(*names)
            return lambda rows, env: list(map(pick, rows))
        if len(names) == 1:
            return lambda rows, env: rows
    computes = [evaluator(key) for key in rule.keys]
    position = position_name(node.name)

    def keys(rows: list[Any], env: Env) -> list[Any]:
        local, found = dict(env), []
        for at, row in enumerate(rows, first):
            local[position] = at
            local.update({single: row} if single else row)
            values = [compute(local) for compute in computes]
            key = tuple(tuple(value) if isinstance(value, list) else value for value in values)
            found.append(key if len(key) > 1 else key[0])
        return found

    return keys


def breach_function(node: Array | Repeat) -> FindBreach | None:
    """A function that finds the first broken rule of a list."""
    if not node.rules:
        return None
    tests = [(rule, keys_function(node, rule), _test(rule)) for rule in node.rules]

    def breach(rows: list[Any], env: Env) -> Breach:
        if len(rows) >= LONG_LIST:
            return packed_breach(node, _packed(node, rows), env)
        for rule, keys, test in tests:
            if found := test(keys(rows, env), env):
                return _broken(rule, found)
        return None

    return breach


def packed_breach(node: Array | Repeat, rows: PackedList, env: Env) -> Breach:
    """The first broken rule of a list that has kept its `names_for_rules`."""
    from ojharness.contract.language.packed.checks import breach_in_columns, has_packed_form

    for rule in node.rules:
        if has_packed_form(rule.check):
            found = breach_in_columns(rule.check, _key_columns(node, rule, rows, env), _arguments(rule, env))
        else:
            found = _test(rule)(keys_function(node, rule)(list(rows), env), env)
        if found:
            return _broken(rule, found)
    return None


@lru_cache(maxsize=256)
def names_for_rules(node: Array | Repeat) -> tuple[str, ...]:
    """The names of an element from which the keys of the list's rules are computed."""
    if node.single:
        return (node.single,) if node.rules else ()
    assert isinstance(node, Repeat)
    parts = [part for item in node.body if isinstance(item, Line) for part in item.parts]
    own = [one.name for one in (*parts, *node.body) if isinstance(one, Field | Array | Repeat)]
    used = {name for rule in node.rules for key in rule.keys for name in key.names}
    return tuple(name for name in own if name in used)


def _packed(node: Array | Repeat, rows: list[Any]) -> PackedList:
    from ojharness.contract.language.packed.columns import PackedList

    packed, step = PackedList(names_for_rules(node), node.single), LONG_LIST // 4 + 1
    for start in range(0, len(rows), step):
        piece = rows[start : start + step]
        packed.add_columns(len(piece), {name: column_of(node, piece, name) for name in packed.columns})
    return packed


def _key_columns(node: Array | Repeat, rule: Rule, rows: PackedList, env: Env) -> list[Column]:
    """All keys are computed before any is checked, since one that has no value is the graver fault."""
    from ojharness.contract.language.packed.column_expressions import column_evaluator
    from ojharness.contract.language.packed.columns import Column

    lists = {one.name for one in Inventory(node.body if isinstance(node, Repeat) else ()).lists}
    if all(name in rows.columns and name not in lists for name in rule.key_names):
        return [rows.columns[name] for name in rule.key_names]
    position, first = position_name(node.name), 1
    own = [position, *rows.columns]
    computes = [None if key.name in lists else column_evaluator(key, own) for key in rule.keys]
    found = [Column() for _ in rule.keys]
    for size, columns in rows.pieces():
        given = {position: range(first, first + size), **columns}
        values = [keys for compute in computes if compute and (keys := compute(given, size, env))]
        if len(values) < len(computes):
            records = [{name: column[at] for name, column in columns.items()} for at in range(size)]
            keys = keys_function(node, rule, first)(columns[node.single] if node.single else records, env)
            values = list(map(list, zip(*keys, strict=True))) if len(computes) > 1 else [keys]
        for column, piece in zip(found, values, strict=True):
            column.add(piece)
        first += size
    return found


def _arguments(rule: Rule, env: Env) -> list[Any]:
    return [x if isinstance(x, int) else evaluator(x)(env) for x in rule.check_arguments]


def _test(rule: Rule) -> FindBreach:
    check = rule.check
    return lambda keys, env: check(keys, *_arguments(rule, env))


def _broken(rule: Rule, found: tuple[int, str]) -> Breach:
    return found[0], f"{rule.text} is broken: {found[1]}"
