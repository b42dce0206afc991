"""From a spec's `input` and a group's `values`, `rules` and `cases` to the group's own contract."""

from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node
from ojharness.contract.bounds.arithmetic import reach
from ojharness.contract.bounds.rewrite import Rewrite
from ojharness.contract.bounds.tighten import Contradiction, TightenForGroup
from ojharness.contract.compile.case_counter import counter_in
from ojharness.contract.compile.compiler import compile_input, totals_of
from ojharness.contract.compile.parse_domain import Declarations
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import TAG
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.parse_expression import constant_range, may_hold
from ojharness.contract.language.scopes import scope_after
from ojharness.contract.language.symbols import Scope
from ojharness.contract.language.tree import (
    Array,
    Contract,
    Field,
    Frame,
    Framing,
    Item,
    Line,
    Repeat,
    Tagged,
    Total,
)
from ojharness.contract.subtasks.values import Outside, narrowed_domain
from ojharness.errors import UsageError, did_you_mean


def narrow(source: Node, group: Node, fields: dict[str, Node]) -> Contract:
    """The contract of the group whose name is `group`. Every input that it admits keeps `source` too."""
    rules = fields["rules"].one_or_more() if "rules" in fields else []
    try:
        wide = compile_input(_with_rules(source, rules))
    except UsageError as error:
        raise UsageError(f"{error}, in the group {group.text()}") from None
    values = _OwnValues(group, Declarations(fields.get("values")), wide)
    body, size = values.body(wide.body, {}), len(wide.header)
    frame = _frame(wide.frame, group, fields.get("cases"), body[:size], body)
    tighten = TightenForGroup(frame.totals, [" ".join(rule.text().split()) for rule in rules])
    try:
        body = tighten.tightened(body)
        _require_possible(body, group)
    except Contradiction as cause:
        demands = ", ".join(constraints_of(fields))
        raise group.error(f"the group {group.text()} ({demands}) contradicts the contract: {cause}") from None
    frame = replace(
        frame, totals=tuple(one for one in frame.totals if _may_bind(one, frame, scope_after(body)))
    )
    largest = Inventory(body).largest_size
    return replace(wide, frame=frame, body=body, header=body[:size], largest_size=largest)


def constraints_of(fields: dict[str, Node]) -> tuple[str, ...]:
    """The group's constraints as they are written, for messages."""
    values = fields["values"].pairs() if "values" in fields else []
    cases = fields["cases"].fields() if "cases" in fields else {}
    return (
        *(f"{key.text()}: {_written(value)}" for key, value in values),
        *(
            " ".join(rule.text().split())
            for rule in (fields["rules"].one_or_more() if "rules" in fields else ())
        ),
        *([f"cases: {cases['count'].text()}"] if "count" in cases else []),
        *(f"total {key.text()} <= {most.text()}" for key, most in cases.get("total", _EMPTY).pairs()),
    )


_EMPTY = Node("", "", 1, 1)


class _OwnValues(Rewrite):
    """Gives each name the domain that the group declares for it."""

    def __init__(self, group: Node, own: Declarations, contract: Contract) -> None:
        self._group, self._own = group, own.nodes
        self._names = tuple(dict.fromkeys(node.name for node in Inventory(contract.body).values_and_tags))
        for name, (key, _) in own.nodes.items():
            if name not in self._names:
                raise key.error(f"the contract has no value '{name}'{did_you_mean(name, self._names)}")
        self._is_tag_a_value = any(node.name == TAG for node in Inventory(contract.body).values)

    def domain(self, node: Field | Array, scope: Scope, rest: Sequence[Item]) -> Domain:
        if node.name not in self._own:
            return node.domain
        declared = self._own[node.name][1]
        try:
            return narrowed_domain(node.domain, Declaration(declared, scope, self._names))
        except Outside:
            raise declared.error(
                f"the group {self._group.text()} ({node.name}: {clip(_written(declared), 80)}) contradicts "
                f"the contract ({node.name}: {clip(node.domain.describe(), 80)}); a group can only narrow it"
            ) from None

    def tags(self, tagged: Tagged, scope: Scope) -> Choices:
        tags = tagged.tags if self._is_tag_a_value else self.domain(Field(TAG, tagged.tags), scope, ())
        assert isinstance(tags, Choices)
        return tags


def _may_bind(total: Total, frame: Frame, scope: Scope) -> bool:
    """Whether the cases of a file can add up to the total. If not, it is a bound that no test reaches."""
    each = reach(total.term.term, scope)
    return each is None or frame.max_cases is None or max(each.most, 0) * frame.max_cases >= total.limit


def _require_possible(body: tuple[Item, ...], group: Node) -> None:
    """Raises Contradiction if a condition that gives no bounds, such as one on a sum, can never hold."""
    scope = scope_after(body)
    for condition in (one for item in body if isinstance(item, Line | Repeat) for one in item.conditions):
        if not may_hold(condition, group, scope):
            values = [one for one in Inventory(body).values if one.name in condition.names]
            domains = ", ".join(f"{one.name}: {one.domain.describe()}" for one in values)
            raise Contradiction(f"no input keeps {condition.text}" + (f" with {domains}" if domains else ""))


def _with_rules(source: Node, rules: list[Node]) -> Node:
    pairs = {key.text(): (key, value) for key, value in source.pairs()}
    key, own = pairs.get("rules", (replace(source, value="rules"), _EMPTY))
    return replace(source, value=pairs | {"rules": (key, replace(key, value=[*own.one_or_more(), *rules]))})


def _frame(
    frame: Frame, group: Node, node: Node | None, header: tuple[Item, ...], body: tuple[Item, ...]
) -> Frame:
    fields = node.fields(("count", "total")) if node else {}
    if node and frame.kind == Framing.SINGLE:
        raise node.error("the contract has no `cases`, so a file holds one")

    def contradiction(at: Node, own: str, theirs: str) -> UsageError:
        return at.error(f"the group {group.text()} ({own}) contradicts the contract ({theirs})")

    if frame.counter:
        counter = counter_in(header, frame.counter.name)
        if "count" in fields or not counter or not isinstance(counter.domain, Integers):
            raise group.error(f"'{frame.counter.name}' counts the cases: give it a range under `values`")
        frame = replace(frame, counter=counter, min_cases=counter.domain.low.least)
        frame = replace(frame, max_cases=counter.domain.high.most)
    elif count := fields.get("count"):
        least, most = constant_range(count, 0)
        if least < frame.min_cases or not 0 < most <= (frame.max_cases or most):
            raise contradiction(count, f"{count.text()} cases", f"{frame.min_cases}..{frame.max_cases or ''}")
        frame = replace(frame, min_cases=least, max_cases=most)
    totals = {total.term.term: total for total in frame.totals}
    for total in totals_of(fields["total"], header, body, frame.min_cases) if "total" in fields else ():
        if total.limit > (wide := totals.get(total.term.term, total)).limit:
            own = f"a total of {total.term.text} up to {total.limit}"
            raise contradiction(fields["total"], own, f"up to {wide.limit}")
        totals[total.term.term] = total
    return replace(frame, totals=tuple(totals.values()))


def _written(node: Node) -> str:
    if isinstance(node.value, dict):
        return "{" + ", ".join(f"{key.text()}: {_written(value)}" for key, value in node.pairs()) + "}"
    return node.text()
