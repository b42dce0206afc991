"""The `input` and `output` blocks of a spec, compiled to contracts."""

import re

from ojharness.base.yamlnodes import Node
from ojharness.contract.compile.case_counter import counter_in, counter_range
from ojharness.contract.compile.open_lists import takes_rest_of_file
from ojharness.contract.compile.parse_domain import NAME, Declarations
from ojharness.contract.compile.parse_layout import LayoutParser, keys_of
from ojharness.contract.compile.parse_rules import RuleBook
from ojharness.contract.language.faults import quote
from ojharness.contract.language.inventory import Inventory, first_part
from ojharness.contract.language.parse_expression import constant_range, parse_expression
from ojharness.contract.language.scopes import scope_after
from ojharness.contract.language.symbols import Scope
from ojharness.contract.language.tree import Contract, Field, Frame, Framing, Item, Label, Line, Total

_SEPARATORS = ("blank_line", "label", "label_line")
_CASE_NUMBER = re.compile(r"(?<![A-Za-z])k(?![A-Za-z])")


def compile_input(node: Node) -> Contract:
    fields = node.fields(("header", "cases", "lines", "values", "rules", "check"))
    if "cases" in fields and isinstance(fields["cases"].value, dict):
        for inner, _ in fields["cases"].pairs():
            if inner.text() == "header":  # Or its names would be reported as unused.
                raise inner.error("`header` goes beside `cases`, not inside it")
    header, body = _layout(fields, {})
    for key in ("header", "cases", "check"):
        if key in fields and len(body) == len(header):
            raise fields[key].error(f"`{key}` needs `lines`, the layout of one case")
    if "check" in fields and not fields["check"].text():
        raise fields["check"].error("expected file.py:function, found nothing")
    frame = _input_frame(fields["cases"], header, body) if "cases" in fields else Frame()
    if takes_rest_of_file(body) and "cases" in fields:
        raise fields["cases"].error("a list that runs until EOF leaves no room for another case")
    shared = {key for item in header for key in keys_of(item)} - {frame.counter and frame.counter.name}
    largest = Inventory(body).largest_size
    return Contract(frame, body, fields.get("check"), largest, header, tuple(sorted(shared)))


def compile_output(node: Node, source: Contract | None) -> Contract:
    """The layout of one case's answer, which may use the names of that case in `source`."""
    fields = node.fields(("cases", "lines", "values", "rules"))
    _, body = _layout(fields, scope_after(source.body) if source else {})
    cases = fields["cases"].fields(_SEPARATORS) if "cases" in fields else {}
    least, most = (source.min_cases, source.max_cases) if source else (1, 1)
    if takes_rest_of_file(body) and (most != 1 or _blank_line(cases) == "after"):
        raise fields["lines"].error("a list that runs until EOF leaves no room for what follows this answer")
    return Contract(Frame(Framing.ANSWERS, least, most, "", _blank_line(cases), _label(cases, body)), body)


def _layout(fields: dict[str, Node], given: Scope) -> tuple[tuple[Item, ...], tuple[Item, ...]]:
    """The header, and the header with the lines of a case."""
    values, rules = Declarations(fields.get("values")), RuleBook(fields.get("rules"))
    parser, scope = LayoutParser(values, rules, given), dict(given)
    header = parser.body(fields["header"], scope) if "header" in fields else ()
    body = parser.body(fields["lines"], scope, header) if "lines" in fields else header
    values.refuse_unused()
    rules.refuse_unattached()
    return header, body


def _input_frame(node: Node, header: tuple[Item, ...], body: tuple[Item, ...]) -> Frame:
    cases = node.fields(("count", "until", "total", *_SEPARATORS))
    if "count" not in cases and "until" not in cases:
        raise node.error("`cases` needs `count`, `until` or both")
    own_lines, counter = body[len(header) :], _counter(cases, header)
    most: int | None
    if counter:
        least, most = counter_range(counter, body, cases["count"])
    else:
        least, most = constant_range(cases["count"], 0) if "count" in cases else (1, None)
    if most == 0:
        raise cases["count"].error("a file must be able to hold a case")
    kind, closing = Framing.COUNTED, ""
    if until := cases.get("until"):
        closing = " ".join(until.text().split())
        if not closing or not closing.isprintable():
            raise until.error('expected a closing line or EOF; quote a "#", which starts a YAML comment')
        kind, closing = (Framing.EOF, "") if closing == "EOF" else (Framing.CLOSED, closing)
        if first_part(own_lines) is None:
            raise until.error("with `until`, a case must begin with a line of values")
    totals = totals_of(cases["total"], header, body, least) if "total" in cases else ()
    if counter and any(counter.name in total.term.names for total in totals):
        raise cases["total"].error(f"'{counter.name}' changes when a file is split, so no total may use it")
    return Frame(kind, least, most, closing, _blank_line(cases), _label(cases, own_lines), totals, counter)


def _counter(cases: dict[str, Node], header: tuple[Item, ...]) -> Field | None:
    if "count" not in cases:
        return None
    if not NAME.fullmatch(name := cases["count"].text()):
        if used := _header_name_in(cases["count"], header):
            raise cases["count"].error(
                f"`count` is a range of numbers or one name, so it cannot compute with '{used}'; "
                f"read the number in `header` as t, with a domain such as 1..{used}, and write `count: t`"
            )
        return None
    if not (counter := counter_in(header, name)):
        if any(name in keys_of(item) for item in header):
            raise cases["count"].error(f"'{name}' counts the cases, so it cannot be a list or under an `if`")
        raise cases["count"].error(f"'{name}' is not a value of `header`; read it there, or give a range")
    if "until" in cases:
        raise cases["until"].error(f"'{name}' says how many cases there are, so the file needs no `until`")
    return counter


def _header_name_in(node: Node, header: tuple[Item, ...]) -> str | None:
    names = scope_after(header)
    return next((word for word in re.findall(r"\w+", node.text()) if word in names), None)


def totals_of(
    node: Node, header: tuple[Item, ...], body: tuple[Item, ...], min_cases: int
) -> tuple[Total, ...]:
    totals = []
    for key, value in node.pairs():
        term = parse_expression(key.text(), key, scope_after(body))
        if used := _header_name_in(value, header):
            raise value.error(f"the limit of a total must be a number, so it cannot use '{used}'")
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
