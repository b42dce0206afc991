"""Which bounds of a contract a set of files never reaches."""

from collections.abc import Iterable
from typing import Any

from ojharness.contract.analysis.places import places
from ojharness.contract.expressions import evaluator
from ojharness.contract.faults import show
from ojharness.contract.tree import (
    TAG,
    Array,
    Case,
    Choices,
    Contract,
    Domain,
    Env,
    Expr,
    Field,
    Repeat,
    Strings,
    Tagged,
    descend,
    is_uniform,
    position_name,
)

_SMALL_ALPHABET = 10


def unreached_bounds(contract: Contract, files: Iterable[list[Case]]) -> list[str]:
    """One line for each bound, choice or tag that no legal file among `files` has."""
    frame, by_name = contract.frame, {}
    for node in descend(contract.body):
        field = Field(TAG, node.tags) if isinstance(node, Tagged) else node
        if isinstance(field, Field | Array):
            by_name[field.name, field.domain] = _Unreached(field.name, field.domain)
    counts, totals = set(), set()
    for cases in files:
        counts.add(len(cases))
        totals |= {total for total in frame.totals if sum(map(evaluator(total.term), cases)) == total.limit}
        for case in cases:
            env: Env = {}
            for part, holder, key, _ in places(contract.body, case, env):
                if isinstance(part, Repeat):
                    continue
                unreached, value = by_name[part.name, part.domain], holder[key]
                if isinstance(part, Field) or is_uniform(part):
                    unreached.see([value] if isinstance(part, Field) else value, env)
                else:
                    for env[position_name(part.name)], element in enumerate(value, 1):
                        unreached.see([element], env)
    lines = [
        f"the number of cases never reaches its {side} bound {bound}"
        for side, bound in (("lower", frame.min_cases), ("upper", frame.max_cases))
        if bound is not None and bound not in counts and frame.min_cases != frame.max_cases
    ]
    lines += [
        f"the total of {total.term.text} never reaches its upper bound {total.limit}"
        for total in frame.totals
        if total not in totals
    ]
    return lines + [line for unreached in by_name.values() for line in unreached.report()]


class _Unreached:
    """What one name has yet to reach."""

    def __init__(self, name: str, domain: Domain) -> None:
        self.name = name
        self.domain = domain
        self.occurs = False
        self.bounds: dict[str, Expr] = {}
        self.unseen: set[Any] = set()
        if isinstance(domain, Choices):
            self.unseen = set(domain.options)
        elif domain.low != domain.high:
            self.bounds = {"lower": domain.low, "upper": domain.high}
        if isinstance(domain, Strings):
            letters = domain.alphabet.strip(" ")
            self.unseen = set(letters if len(letters) <= _SMALL_ALPHABET else letters[0] + letters[-1])

    def see(self, values: list[Any], env: Env) -> None:
        if not values:
            return
        self.occurs = True
        is_text = isinstance(self.domain, Strings)
        if self.unseen:
            self.unseen -= set("".join(values) if is_text else values)
        if self.bounds:
            measures = list(map(len, values)) if is_text else values
            self.bounds = {
                side: end for side, end in self.bounds.items() if evaluator(end)(env) not in measures
            }

    def report(self) -> list[str]:
        name, domain = self.name, self.domain
        if not self.occurs:
            return [f"{name} never occurs"]
        if isinstance(domain, Choices):
            return [f"{name} is never {option}" for option in domain.options if option in self.unseen]
        subject = f"the length of {name}" if isinstance(domain, Strings) else name
        return [
            f"{subject} never reaches its {side} bound {end.text if end.names else show(end.term[1])}"
            for side, end in self.bounds.items()
        ] + [f"{name} never holds the character '{char}'" for char in sorted(self.unseen)]
