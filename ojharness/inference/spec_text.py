"""A draft as the `input` block of a spec."""

import json
import re
from collections.abc import Iterator
from itertools import groupby

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract.compile.compiler import compile_input
from ojharness.contract.tree import Contract
from ojharness.inference.draft import RANGE, Bound, Cases, Draft, Kind, Values
from ojharness.inference.layout.formulas import MARK, Formula
from ojharness.inference.layout.shapes import Layout, LineShape, Rest, Run, TaggedShape, Until
from ojharness.inference.outline import places_in
from ojharness.inference.rounding import number_text

_MARKED = re.compile(rf"{MARK}\w+")
_PLAIN = re.compile(r"[\w(][^#'\"]*(?<!:)")
_COMMENT_COLUMN = 40

_Line = tuple[str, str]  # With its comment.


def contract_of(draft: Draft) -> Contract:
    text = "".join(f"{named(draft, line)}\n" for line, _ in _block(draft))
    return compile_input(parse_yaml(text.encode(), "the inferred contract", known_good=True))


def spec_text(draft: Draft) -> str:
    lines = [(f"  {named(draft, line)}", comment) for line, comment in _block(draft)]
    commented = (
        f"{line:<{_COMMENT_COLUMN - 2}}  # {comment}" if comment else line for line, comment in lines
    )
    return "".join(f"{line}\n" for line in ("input:", *commented))


def layout_text(draft: Draft) -> str:
    """On one line, for a message."""
    return named(draft, " / ".join(line.lstrip("- ") for line in _items(draft, draft.layout, "")))


def named(draft: Draft, text: str) -> str:
    return _MARKED.sub(lambda match: draft.names.get(match[0], match[0]), text)


def _block(draft: Draft) -> Iterator[_Line]:
    values = dict(draft.values)
    if draft.cases:
        counted = values.pop(draft.cases.count)
        yield f"cases: {{{', '.join(_frame(draft.cases, counted))}}}", _evidence([counted])
    yield "lines:", ""
    yield from ((line, "") for line in _items(draft, draft.layout, "  "))
    lengths = {name: one for name, one in values.items() if one.kind is Kind.LIST}
    yield "values:", ""
    in_order = [
        name for place in places_in(draft.layout) for name in _MARKED.findall(_word(draft, place.name))
    ]
    for domain, group in groupby(in_order, lambda name: _domain(values[name])):
        names = list(group)
        yield f"  {' '.join(names)}: {domain}", _evidence([values[name] for name in names])
    if draft.rules or lengths:
        yield "rules:", ""
    for name, one in lengths.items():
        yield f"  - {_bound(one.low, 'max')} <= {name} <= {_bound(one.high, 'min')}", _evidence([one])
    for rule in draft.rules:
        evidence = "the validator refused inputs that break it" if rule.is_confirmed else "no test breaks it"
        yield f"  - {_scalar(rule.text, loosely=True)}", f"guess: {evidence}"


def _frame(cases: Cases, counted: Values) -> Iterator[str]:
    if isinstance(extent := cases.rows.extent, Until):
        yield f"until: {_scalar(extent.text.removeprefix('until '))}"
    yield f"count: {_domain(counted)}"
    if cases.blank_line:
        yield f"blank_line: {cases.blank_line}"
    if cases.totals:
        yield f"total: {{{', '.join(f'{name}: {number_text(most)}' for name, most in cases.totals)}}}"


def _items(draft: Draft, layout: Layout, indent: str) -> Iterator[str]:
    for shape in layout:
        if isinstance(shape, LineShape):
            yield f"{indent}- {_line(draft, shape)}"
            continue
        assert not isinstance(shape, TaggedShape)
        opening = f"{indent}- {_scalar(f'{shape.name}[{shape.extent.text}]')}:"
        if shape.row:
            yield f"{opening} {_line(draft, shape.row)}"
        elif isinstance(tagged := shape.body[0], TaggedShape):
            yield opening
            for tag, line in tagged.variants:
                yield f"{indent}    {_scalar(tag.decode(errors='replace'))}: {_line(draft, line)}"
        else:
            yield opening
            yield from _items(draft, shape.body, f"{indent}    ")


def _line(draft: Draft, line: LineShape) -> str:
    words = [_word(draft, name) for name in line.head]
    if line.run:
        words.append(_word(draft, line.run.name) + _brackets(line.run))
    return _scalar(" ".join(words + [_word(draft, name) for name in line.tail]))


def _word(draft: Draft, name: str) -> str:
    return draft.joined.get(name, name)


def _brackets(run: Run) -> str:
    if isinstance(run.extent, Formula | Until):
        return f"[{run.extent.text}]"
    return "[]" if run.extent is Rest.VALUES else ""


def _scalar(text: str, *, loosely: bool = False) -> str:
    """Quoted if YAML might take it for something else."""
    plain = text.replace(MARK, "_")
    is_plain = (" #" not in text) if loosely else _PLAIN.fullmatch(plain)
    return text if is_plain and ": " not in text else json.dumps(text, ensure_ascii=False)


def _domain(values: Values) -> str:
    low, high = _bound(values.low, "max"), _bound(values.high, "min")
    text = low if low == high and values.kind is Kind.WORD else f"{low}..{high}"
    return values.form.replace(RANGE, f'"{text}"' if "," in text and values.form != RANGE else text)


def _bound(bound: Bound, tightest: str) -> str:
    terms = [*bound.formulas, *([number_text(bound.constant)] if bound.caps or not bound.formulas else [])]
    return terms[0] if len(terms) == 1 else f"{tightest}({', '.join(terms)})"


def _evidence(group: list[Values]) -> str:
    if group[0].kind is Kind.FIXED:
        return "guess: the tests have nothing else"
    if not all(one.seen for one in group):
        return "guess: no test has such a value"
    low, high = min(one.seen[0] for one in group), max(one.seen[1] for one in group)
    span = number_text(low) if low == high else f"{number_text(low)}..{number_text(high)}"
    return f"guess: the tests have {'length ' * (group[0].kind is Kind.WORD)}{span}"
