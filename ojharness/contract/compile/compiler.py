"""The `input` and `output` blocks of a spec, compiled to contracts."""

import re

from ojharness.base.yamlnodes import Node
from ojharness.contract.compile.open_lists import takes_rest_of_file
from ojharness.contract.compile.parse_domain import Declarations
from ojharness.contract.compile.parse_layout import LayoutParser
from ojharness.contract.compile.parse_rules import RuleBook
from ojharness.contract.compile.scopes import scope_after
from ojharness.contract.faults import quote
from ojharness.contract.inventory import Inventory, first_part
from ojharness.contract.parse_expression import constant_range, parse_expression
from ojharness.contract.symbols import Scope
from ojharness.contract.tree import Contract, Frame, Framing, Item, Label, Line, Total

_SEPARATORS = ("blank_line", "label", "label_line")
_CASE_NUMBER = re.compile(r"(?<![A-Za-z])k(?![A-Za-z])")


def compile_input(node: Node) -> Contract:
    fields = node.fields(("cases", "lines", "values", "rules", "check"))
    body = _body(fields, {})
    for key in ("cases", "check"):
        if key in fields and not body:
            raise fields[key].error(f"`{key}` needs `lines`, the layout of one case")
    if "check" in fields and not fields["check"].text():
        raise fields["check"].error("expected file.py:function, found nothing")
    frame = _input_frame(fields["cases"], body) if "cases" in fields else Frame()
    if takes_rest_of_file(body) and "cases" in fields:
        raise fields["cases"].error("a list that runs until EOF leaves no room for another case")
    return Contract(frame, body, fields.get("check"), Inventory(body).largest_size)


def compile_output(node: Node, source: Contract | None) -> Contract:
    """The layout of one case's answer, which may use the names of that case in `source`."""
    fields = node.fields(("cases", "lines", "values", "rules"))
    body = _body(fields, scope_after(source.body) if source else {})
    cases = fields["cases"].fields(_SEPARATORS) if "cases" in fields else {}
    least, most = (source.min_cases, source.max_cases) if source else (1, 1)
    if takes_rest_of_file(body) and (most != 1 or _blank_line(cases) == "after"):
        raise fields["lines"].error("a list that runs until EOF leaves no room for what follows this answer")
    return Contract(Frame(Framing.ANSWERS, least, most, "", _blank_line(cases), _label(cases, body)), body)


def _body(fields: dict[str, Node], given: Scope) -> tuple[Item, ...]:
    values, rules = Declarations(fields.get("values")), RuleBook(fields.get("rules"))
    body = LayoutParser(values, rules, given).body(fields["lines"], dict(given)) if "lines" in fields else ()
    values.refuse_unused()
    rules.refuse_unattached()
    return body


def _input_frame(node: Node, body: tuple[Item, ...]) -> Frame:
    cases = node.fields(("count", "until", "total", *_SEPARATORS))
    if "count" not in cases and "until" not in cases:
        raise node.error("`cases` needs `count`, `until` or both")
    least, most = constant_range(cases["count"], 0) if "count" in cases else (1, None)
    if most == 0:
        raise cases["count"].error("a file must be able to hold a case")
    kind, closing = Framing.COUNTED, ""
    if until := cases.get("until"):
        closing = " ".join(until.text().split())
        if not closing or not closing.isprintable():
            raise until.error('expected a closing line or EOF; quote a "#", which starts a YAML comment')
        kind, closing = (Framing.EOF, "") if closing == "EOF" else (Framing.CLOSED, closing)
        if first_part(body) is None:
            raise until.error("with `until`, a case must begin with a line of values")
    totals = _totals(cases["total"], body, least) if "total" in cases else ()
    return Frame(kind, least, most, closing, _blank_line(cases), _label(cases, body), totals)


def _totals(node: Node, body: tuple[Item, ...], min_cases: int) -> tuple[Total, ...]:
    totals = []
    for key, value in node.pairs():
        term = parse_expression(key.text(), key, scope_after(body))
        total = Total(term, parse_expression(value.text(), value, {}).most)
        if term.least * max(min_cases, 1) > total.limit:
            raise value.error(f"no file can keep the total of {term.text} within {total.limit}")
        totals.append(total)
    return tuple(totals)


def _blank_line(cases: dict[str, Node]) -> str | None:
    return cases["blank_line"].choice(("after", "between", "before")) if "blank_line" in cases else None


def _label(cases: dict[str, Node], body: tuple[Item, ...]) -> Label | None:
    if "label" in cases and "label_line" in cases:
        raise cases["label_line"].error("give `label` or `label_line`, not both")
    if not (node := cases.get("label") or cases.get("label_line")):
        return None
    text = " ".join(node.text().split())
    pieces = _CASE_NUMBER.split(text)
    if len(pieces) != 2 or not text.isprintable():
        raise node.error(
            f"the label {quote(text)} needs one k for the case's number; "
            'quote it, as in "Case #k:", because " #" starts a YAML comment'
        )
    if "label" in cases and body and not (isinstance(body[0], Line) and body[0].parts):
        raise node.error("`label` goes in front of a first line of values; use `label_line` here")
    return Label(pieces[0], pieces[1], "label_line" in cases)
