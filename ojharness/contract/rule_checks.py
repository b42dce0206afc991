"""A list put to its rules."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from ojharness.contract.expressions import Env, evaluator, position_name
from ojharness.contract.inventory import scalars_of
from ojharness.contract.rules.rule import Breach, Rule
from ojharness.contract.tree import Array, Repeat

Keys = Callable[[list[Any], Env], list[Any]]
FindBreach = Callable[[list[Any], Env], Breach]


def keys_function(node: Array | Repeat, rule: Rule) -> Keys:
    """What the rule compares, for each element of a list: one value, or a tuple of several."""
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
        for local[position], row in enumerate(rows, 1):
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
        for rule, keys, test in tests:
            if found := test(keys(rows, env), env):
                return found[0], f"{rule.text} is broken: {found[1]}"
        return None

    return breach


def _test(rule: Rule) -> FindBreach:
    check, arguments = rule.check, rule.check_arguments
    return lambda keys, env: check(keys, *[x if isinstance(x, int) else evaluator(x)(env) for x in arguments])
