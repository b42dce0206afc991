"""A comparison such as `k == sum(a)` or `n*m <= 1e5`, made true by changing one of its parts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ojharness.contract.language.expressions import (
    OPERATIONS,
    Evaluator,
    Term,
    holds,
    term_function,
)
from ojharness.contract.language.sampling.numbers import between
from ojharness.contract.language.sampling.state import DeadEnd
from ojharness.contract.mend.adjustable import Adjustable, SingleValue
from ojharness.contract.mend.mending import FAILURES, Mending
from ojharness.contract.mend.solving import nearest_setting

_ARITHMETIC = ("+", "-", "*", "//", "%", "**", "min", "max", "abs")
_TRIAL = "#trial value"  # The name in the environment of the value that a part is tried with.


class Comparison:
    """`left SIGN right`, with its parts in the order in which they are tried."""

    def __init__(self, term: Term, parts: list[Adjustable]) -> None:
        self.sign, self.goal, self.parts = term[0], term_function(term), parts
        # So many of the first parts are single values that share a limit, and any of them may give way.
        self.peers = 0 if self.sign == "==" else sum(part.term[0] == "name" for part in parts)
        self.differences = {
            part: term_function(_with_trial(("-", term[1], term[2]), part.term)) for part in parts
        }
        self.opposites = {
            part: term_function(term[2] if part.term == term[1] else term[1])
            for part in parts
            if part.term in term[1:]
        }

    def fix(self, mending: Mending) -> bool:
        parts = self.parts
        if mending.draw and self.peers > 1:  # Or under `n*m <= 1e5` it would always be m that is small.
            first = mending.draw.rng.randrange(self.peers)
            parts = [parts[first], *parts[:first], *parts[first + 1 :]]
        for part in parts:
            if self.adjust(part, mending, self.goal, keeps_size_cap=True):
                return True
        if mending.draw and mending.draw.size is not None:  # The cap gives way only if nothing else will.
            for part in parts:
                if part.is_size and self.adjust(part, mending, self.goal):
                    return True
        # No one part goes far enough, so each goes as far as it can, and the others try again.
        for part in reversed(self.parts) if len(self.parts) > 1 and self.sign != "!=" else ():
            if self.adjust(part, mending, None) and (
                holds(self.goal, mending.env)
                or any(self.adjust(other, mending, self.goal) for other in self.parts if other is not part)
            ):
                return True
        return False

    def adjust(
        self, part: Adjustable, mending: Mending, goal: Evaluator | None, keeps_size_cap: bool = False
    ) -> bool:
        """Gives one part a new value, and says whether it did. Without a goal, coming closer will do."""
        cap = mending.draw.size if keeps_size_cap and part.is_size and mending.draw else None
        try:
            for new in self.proposals(part, mending, goal):
                if cap is not None and new > max(cap, mending.env[part.name]):
                    continue
                if mending.attempt({part.name: new}, goal):
                    return True
        except FAILURES:
            pass
        return False

    def proposals(self, part: Adjustable, mending: Mending, goal: Evaluator | None) -> Iterator[Any]:
        """New values for the name that holds the part, best first."""
        env, draw, sign = mending.env, mending.draw, self.sign
        if isinstance(part, SingleValue) and sign == "==" and goal and part in self.opposites:
            value = self.opposites[part](env)
            if type(value) is type(part.present(env)) and isinstance(value, int | str):
                yield part.with_value(value, env, draw)
                return
        if isinstance(part, SingleValue) and not part.is_number:
            for word in part.other_words(draw) if sign != "==" else ():
                with suppress(DeadEnd):
                    yield part.with_value(word, env, draw)
            return
        low, present, high = span = part.span(env)
        if sign == "!=":
            yield from (
                part.adjusted(at, env, draw) for at in (present - 1, present + 1) if low <= at <= high
            )
            return
        difference = self.differences[part]

        def difference_at(steps: int) -> Any:
            env[_TRIAL] = part.value_at(steps, env)
            return difference(env)

        steps = nearest_setting(difference_at, sign, span)
        if steps == present or (goal and not OPERATIONS[sign](difference_at(steps), 0)):
            return
        grows_size = part.is_size and steps > present
        # Half go beyond, or every limit would be just met.
        if (
            goal
            and draw
            and sign != "=="
            and not (draw.stops_at_limits or grows_size)
            and draw.rng.random() < 0.5
        ):
            beyond = between(draw.rng, 0, min(abs(steps - present), abs(steps)))
            farther = steps + beyond if steps > present else steps - beyond
            yield part.adjusted(min(max(farther, low), high), env, draw)
        yield part.adjusted(steps, env, draw)


def operands_of(term: Term) -> Iterator[Term]:
    """The leaves of the arithmetic in a term."""
    if term[0] in _ARITHMETIC:
        for operand in term[1:]:
            yield from operands_of(operand)
    else:
        yield term


def _with_trial(term: Term, part: Term) -> Term:
    """The term with the trial value in the place of one part."""
    if term == part:
        return "name", _TRIAL
    return (term[0], *(_with_trial(one, part) for one in term[1:])) if term[0] in _ARITHMETIC else term
