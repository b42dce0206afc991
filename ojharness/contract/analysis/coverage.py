"""Which bounds of a contract a set of files never reaches."""

from collections.abc import Callable, Iterable
from typing import Any

from ojharness.contract.analysis.places import places
from ojharness.contract.bounds.drawing import Narrowed, narrowed_values
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.expressions import Env, Expr, evaluator, position_name
from ojharness.contract.language.extents.open import OpenExtent
from ojharness.contract.language.faults import show
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.tables import is_uniform, table_columns
from ojharness.contract.language.tree import Array, Case, Contract, Field, Repeat


@remembering_lists()
def unreached_bounds(contract: Contract, files: Iterable[list[Case]]) -> list[str]:
    """One line for each bound, choice or tag that no legal file among `files` has."""
    frame, narrowed = contract.frame, narrowed_values(contract)
    by_name = {}
    for node in Inventory(contract.body).values_and_tags:
        by_name[node.name, node.domain] = _Unreached(node.name, node.domain, narrowed.get(node.name))
    for outer in Inventory(contract.body).lists:
        elements = (outer,) if isinstance(outer, Array) else table_columns(outer)
        if outer.extent.closing and len(elements) == 1:
            by_name[elements[0].name, elements[0].domain].forget(outer.extent.is_closing)
    lengths = {
        (node.name, node.extent): _UnreachedLength(node.name, node.extent)
        for node in Inventory(contract.body).lists
        if isinstance(node.extent, OpenExtent)
    }
    counts, totals = set(), set()
    for cases in files:
        counts.add(len(cases))
        totals |= {total for total in frame.totals if sum(map(evaluator(total.term), cases)) == total.limit}
        for index, case in enumerate(cases):
            env = contract.header_of(case)
            for part, holder, key, _ in places(contract.items_of(index), case, env):
                if not isinstance(part, Field) and isinstance(part.extent, OpenExtent):
                    lengths[part.name, part.extent].see(len(holder[key]), env)
                if isinstance(part, Repeat):
                    continue
                unreached, value = by_name[part.name, part.domain], holder[key]
                if isinstance(part, Field) or is_uniform(part):
                    unreached.see([value] if isinstance(part, Field) else value, env)
                else:
                    for position, element in enumerate(value, 1):
                        env[position_name(part.name)] = position
                        unreached.see([element], env)
    lines = []
    if frame.min_cases != frame.max_cases and not frame.counter:  # A counter is reported by its name.
        for side, bound in (("lower", frame.min_cases), ("upper", frame.max_cases)):
            if bound is not None and bound not in counts:
                lines.append(f"the number of cases never reaches its {side} bound {bound}")
    lines += [
        f"the total of {total.term.text} never reaches its upper bound {total.limit}"
        for total in frame.totals
        if total not in totals
    ]
    lines += [line for length in lengths.values() for line in length.report()]
    return lines + [line for unreached in by_name.values() for line in unreached.report()]


class _UnreachedLength:
    """The bounds that a list without a count has yet to reach."""

    def __init__(self, name: str, extent: OpenExtent) -> None:
        self.name = name
        self.extent = extent
        self.bounds = {"lower": _tightest("max", extent.lows, extent.least)}
        if extent.highs:
            self.bounds["upper"] = _tightest("min", extent.highs, extent.most)

    def see(self, length: int, env: Env) -> None:
        if length == self.extent.shortest(env):
            self.bounds.pop("lower", None)
        if length == self.extent.longest(env):
            self.bounds.pop("upper", None)

    def report(self) -> list[str]:
        return [
            f"the length of {self.name} never reaches its {side} bound {end}"
            for side, end in self.bounds.items()
        ]


def _tightest(function: str, bounds: tuple[Expr, ...], constant: int) -> str:
    """The text of the tightest of some bounds: the constant, if none of them is a formula."""
    if not any(bound.names for bound in bounds):
        return show(constant)
    return bounds[0].text if len(bounds) == 1 else f"{function}({', '.join(bound.text for bound in bounds)})"


class _Unreached:
    """What one name has yet to reach."""

    def __init__(self, name: str, domain: Domain, narrowed: Narrowed | None) -> None:
        self.name = name
        self.narrowed = narrowed
        self.attainable = narrowed.domain.nearest if narrowed else domain.attainable
        self.domain = domain
        self.occurs = False
        self.bounds: dict[str, Expr] = {}
        self.unseen = set(domain.notable)
        if len(set(domain.bounds)) > 1:
            self.bounds = dict(zip(("lower", "upper"), domain.bounds, strict=True))

    def forget(self, is_sentinel: Callable[[str], bool]) -> None:
        """Stop waiting for the value that ends the list, which no element can have."""
        if not self.domain.length:
            self.unseen = {value for value in self.unseen if not is_sentinel(str(value))}
            self.bounds = {
                side: end
                for side, end in self.bounds.items()
                if end.names or not is_sentinel(str(end.term[1]))
            }

    def see(self, values: list[Any], env: Env) -> None:
        """Strike off the bounds and the notable values that these values reach."""
        if not values:
            return
        self.occurs = True
        is_text = self.domain.length is not None
        if self.unseen:
            self.unseen -= set("".join(values) if is_text else values)
        if self.bounds:
            measures = list(map(len, values)) if is_text else values
            if self.narrowed:  # A polygon may have a corner more than the generator can fit.
                measures = [self.narrowed.domain.nearest(value, env) for value in values]
            self.bounds = {
                side: end
                for side, end in self.bounds.items()
                if self.attainable(evaluator(end)(env), env) not in measures
            }

    def report(self) -> list[str]:
        name, domain = self.name, self.domain
        if not self.occurs:
            return [f"{name} never occurs"]
        subject = f"the length of {name}" if domain.length else name
        lines = []
        for side, end in self.bounds.items():
            bound = end.text if end.names else show(end.term[1])
            lines.append(f"{subject} never reaches its {side} bound {bound}")
        for value in domain.notable:
            if value in self.unseen:
                lack = f"never holds the character '{value}'" if domain.length else f"is never {value}"
                lines.append(f"{name} {lack}")
        return lines
