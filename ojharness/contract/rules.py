"""Rules applied to the lists of a case."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from ojharness.contract import structure
from ojharness.contract.expressions import evaluator
from ojharness.contract.tree import Array, Env, Field, Repeat, Rule, descend, position_name

Keys = Callable[[list[Any], Env], list[Any]]
Breach = Callable[[list[Any], Env], tuple[int, str] | None]


def element_name(node: Array | Repeat) -> str | None:
    """The name that stands for a whole element, unless elements are dicts."""
    return node.name if isinstance(node, Array) else node.single


def keys_function(node: Array | Repeat, rule: Rule) -> Keys:
    """What the rule compares, for each element of a list: one value, or a tuple of several."""
    single = element_name(node)
    names = [key.name for key in rule.keys]
    if isinstance(node, Array):
        scalars = {node.name}
    else:
        scalars = {part.name for part in descend(node.body) if isinstance(part, Field)}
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


def breach_function(node: Array | Repeat) -> Breach | None:
    """A function that finds the first broken rule of a list: the culprit's index (or -1) and a message."""
    if not node.rules:
        return None
    tests = [(rule, keys_function(node, rule), _test(rule)) for rule in node.rules]

    def breach(rows: list[Any], env: Env) -> tuple[int, str] | None:
        for rule, keys, test in tests:
            if found := test(keys(rows, env), env):
                return found[0], f"{rule.text} is broken: {found[1]}"
        return None

    return breach


def _test(rule: Rule) -> Breach:
    check: Callable[..., tuple[int, str] | None] = getattr(structure, f"check_{rule.kind}")
    if rule.nodes:
        nodes = evaluator(rule.nodes)
        return lambda keys, env: check(keys, rule.base, nodes(env))
    if rule.kind == "permutation":
        return lambda keys, env: check(keys, rule.base)
    return lambda keys, env: check(keys)
