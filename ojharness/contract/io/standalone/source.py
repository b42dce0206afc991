"""A contract as the source of a strict validator that needs nothing but Python 3.9."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, assert_never

from ojharness.contract.analysis.description import describe, describe_line
from ojharness.contract.io.reader import require_layout
from ojharness.contract.io.standalone import strict_file
from ojharness.contract.language import expressions, joined_values, pictures, primality
from ojharness.contract.language.domains.spelling import MAX_DIGITS
from ojharness.contract.language.expressions import TAG, position_name, python_source
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.list_functions import LIST_FUNCTIONS
from ojharness.contract.language.list_memory import WHOLE_LIST_OPERATIONS, recall
from ojharness.contract.language.pictured_lines import PicturedLine, by_lines, values_of
from ojharness.contract.language.tree import (
    Array,
    Conditional,
    Contract,
    Field,
    Frame,
    Framing,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
)

_HEAD = """\
#!/usr/bin/env python3
# A strict input validator, made from the problem's contract.
# It reads standard input and exits with 42 if that is valid, or else with a message and 43.
#
{contract}

from __future__ import annotations

import re
import sys
from collections import Counter
from decimal import Decimal
from math import gcd
{hook}
MAX_BITS = {bits}
MAX_DIGITS = {digits}
TAG = {tag!r}
MEMORY = {{}}  # What is known of the lists."""

_MAIN = """\
def main():
    data, readers = sys.stdin.buffer.read(), [("", read_file)]
{choice}\
    for title, reader in readers:
        file = StrictFile(data)
        try:
            reader(file)
        except (Invalid, ArithmeticError) as error:
            message = f"{{title}}line {{file.number}}: {{error}}"
            print(message.encode("ascii", "backslashreplace").decode(), file=sys.stderr)
            return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
"""

_CHOICE = """\
    groups = {{{groups}}}
    if sys.argv[1:2] == ["--group"]:
        name = "".join(sys.argv[2:3])
        if name not in groups:
            print(f"there is no group {{name!a}}", file=sys.stderr)
            return 43
        if groups[name]:
            readers.append((f"in the group {{name}}, ", groups[name]))
"""


def validator_source(
    contract: Contract, check: tuple[str, str] | None, groups: Mapping[str, Contract | None] | None = None
) -> str:
    """The source of a validator for the contract.

    With `check=(module, function)`, the validator imports that function and calls it on each case.

    Given `--group NAME`, it also demands the narrower contract that `groups` has for that name, if any.
    """
    require_layout(contract)
    head = _HEAD.format(
        contract=_as_comment(describe(contract)),
        hook=f"\nfrom {check[0]} import {check[1]} as check_case\n" if check else "",
        bits=expressions.MAX_BITS,
        digits=MAX_DIGITS,
        tag=TAG,
    )
    parts = _readers(contract, "", check is not None)
    needed = list(_helpers(contract))
    readers = []  # The entries of the validator's table of groups.
    for number, (name, narrowed) in enumerate((groups or {}).items(), 1):
        readers.append(f"{name!r}: {f'read_file_{number}' if narrowed else None}")
        if narrowed:
            of_file, of_case = _readers(narrowed, f"_{number}", False)
            parts += [f"{_as_comment([f'With --group {name}:', *describe(narrowed)])}\n{of_file}", of_case]
            needed += _helpers(narrowed)
    general: tuple[Callable[..., Any], ...] = (
        strict_file.each,
        expressions.power,
        expressions.power_of,
        expressions.count,
        expressions.count_cells,
        primality.prime,
        joined_values.cut_joined,
        pictures.cut_line,
        pictures.join_line,
        *LIST_FUNCTIONS,
        recall,
        *filter(None, WHOLE_LIST_OPERATIONS.values()),
    )
    called = [
        helper for helper in general if any(re.search(rf"\b{helper.__name__}[(,]", part) for part in parts)
    ]
    parts += [inspect.getsource(helper).rstrip() for helper in dict.fromkeys([*needed, *called])]
    classes = [inspect.getsource(kind).rstrip() for kind in (strict_file.Invalid, strict_file.StrictFile)]
    main = _MAIN.format(choice=_CHOICE.format(groups=", ".join(readers)) if groups else "")
    return "\n\n\n".join([head, *parts, *classes, main])


def _as_comment(lines: Iterable[str]) -> str:
    return "\n".join(f"# {' '.join(line.splitlines())}" for line in lines)


def _readers(contract: Contract, suffix: str, has_check: bool) -> list[str]:
    """The functions that read a file and a case, with `suffix` on their names."""
    case = [
        "v = dict(header)  # The latest value of each name.",
        "case = dict(header)",
        *_body(contract.own_lines, "case", 1),
        "return case",
    ]
    header = ["header = {}", *(["v = {}", *_body(contract.header, "header", 1)] if contract.header else [])]
    file = header + _file(contract.frame, f"read_case{suffix}", has_check)
    return [
        "\n".join([f"def read_file{suffix}(file):", *_indent(file)]),
        "\n".join([f"def read_case{suffix}(file, header):", *_indent(case)]),
    ]


def _helpers(contract: Contract) -> Iterator[Callable[..., Any]]:
    """The functions that the contract's forms need."""
    inventory = Inventory(contract.body)
    for value in inventory.values:
        yield from value.domain.HELPERS
    for node in inventory.lists:
        yield from node.extent.HELPERS
        for rule in node.rules:
            yield from (rule.check, *rule.HELPERS)


def _indent(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _loop_head(frame: Frame) -> list[str]:
    match frame.kind:
        case Framing.SINGLE | Framing.ANSWERS:
            return []
        case Framing.COUNTED if frame.counter:
            return [f"for _ in range(header[{frame.counter.name!r}]):"]
        case Framing.COUNTED:
            count = f"total = file.integer('the number of cases', {frame.min_cases}, {frame.max_cases})"
            return [count, "file.end_line()", "for _ in range(total):"]
        case Framing.CLOSED:
            return [f"while file.peek() != {frame.closing!r}:"]
        case Framing.EOF:
            return ["while file.peek() is not None:"]
        case unknown:
            assert_never(unknown)


def _file(frame: Frame, read_case: str, has_check: bool) -> list[str]:
    """The statements that read the cases of a file, and check their number and totals."""
    head, loop = _loop_head(frame), []
    lines = ["cases = []", *head]
    if frame.blank_line == "before":
        loop += ["file.end_line()"]
    elif frame.blank_line == "between":
        loop += ["if cases:", "    file.end_line()"]
    if frame.closing:
        words = frame.closing.split()
        loop += [f"file.require((file.peek() or '').split() != {words!r}, 'a misplaced closing line')"]
    if frame.label:
        loop += [f"file.literal({frame.label.before!r} + str(len(cases) + 1) + {frame.label.after!r})"]
        loop += ["file.end_line()"] if frame.label.own_line else []
    loop += [f"cases.append({read_case}(file, header))"]
    loop += ["file.end_line()"] if frame.blank_line == "after" else []
    lines += _indent(loop) if head else loop
    if frame.closing:
        lines += [f"file.literal({frame.closing!r})", "file.end_line()"]
    lines += ["file.end_file()"]
    if frame.kind in (Framing.CLOSED, Framing.EOF):
        upper = "" if frame.max_cases is None else f" <= {frame.max_cases}"
        lines += [
            f"file.require({frame.min_cases} <= len(cases){upper}, 'the number of cases is out of range')"
        ]
    for total in frame.totals:
        message = f"the total of {total.term.text} is too large"
        lines += [
            f"file.require(sum({python_source(total.term)} for v in cases) <= {total.limit}, {message!r})"
        ]
    if has_check:
        lines += ["for number, case in enumerate(cases, 1):", "    cause = check_case(case)"]
        lines += ["    file.require(cause is None, f'case {number}: {cause}')"]
    return lines


def _body(items: Iterable[Item], record: str, depth: int) -> list[str]:
    lines = []
    for one in by_lines(items):
        lines += _pictured(one, record, depth) if isinstance(one, PicturedLine) else _node(one, record, depth)
    return lines


def _parts(parts: Iterable[Part], record: str, depth: int) -> list[str]:
    return [line for part in parts for line in _node(part, record, depth)]


def _pictured(line: PicturedLine, record: str, depth: int) -> list[str]:
    """The statements that cut a line with brackets or commas, and read each piece as a plain line."""
    plain = [tuple(picture) for picture in line.pictures]
    lines = [f"# {line.text}", f"pieces = file.cut(cut_line, join_line, {plain!r})"]
    for at, item in enumerate(line.items):
        piece, values = f"pieces[{at}]", values_of(item)
        if isinstance(item, Repeat):
            row, first = f"row{depth}", item.body[0]
            assert isinstance(first, Line)
            if count := item.extent.count:
                wrong = f"{item.name}: it does not have {count.text} rows"
                lines += [f"file.require(len({piece}) == {python_source(count)}, {wrong!r})"]
            reading = [f"{row} = {{}}", f"file.take({piece}[v[{position_name(item.name)!r}] - 1])"]
            reading += [*_parts(values, row, depth + 1), *_conditions(first)]
            element = f"{row}[{item.single!r}]" if item.single else row
            lines += _list(item, record, depth, reading, element, f"range(1, len({piece}) + 1)")
        elif isinstance(values[0], Array):
            lines += [f"file.take({piece})", *_parts(values, record, depth)]
        else:
            if line.pictures[at].measures == "width":  # A list without rows has the least.
                piece += f" or '{max(values[0].domain.symbol.least, 0)}'"
            lines += [f"file.take([{piece}])", *_parts(values, record, depth)]
        lines += _conditions(item)
    return [*lines, "file.take([])", "file.end_line()"]


def _node(node: Item | Part, record: str, depth: int) -> list[str]:
    """The statements that read one node into the dict called `record`. `depth` keeps nested names apart."""
    match node:
        case Word():
            return [f"file.literal({node.text!r})"]
        case Field():
            return [f"{record}[{node.name!r}] = v[{node.name!r}] = {node.domain.validator_call(node.name)}"]
        case Array():
            return _list(node, record, depth, [], node.domain.validator_call(node.name))
        case Line():
            comment = f"# {describe_line(node) or 'A blank line.'}"
            reading = [line for word in node.words for line in _word(word, record, depth)]
            return [comment, *reading, *_conditions(node), "file.end_line()"]
        case Conditional():
            return [f"if {python_source(node.condition)}:", *_indent(_body(node.body, record, depth))]
        case Tagged():
            lines = [f"{record}[TAG] = file.choice(TAG, {node.tags.options!r})"]
            for tag in node.tags.options:
                lines += [f"if {record}[TAG] == {tag!r}:", *_indent(_node(node.variant(tag), record, depth))]
            return lines
        case Repeat():
            row = f"row{depth}"
            element = f"{row}[{node.single!r}]" if node.single else row
            reading = [f"{row} = {{}}", *_body(node.body, row, depth + 1)]
            return _list(node, record, depth, reading, element) + _conditions(node)
        case _:
            assert_never(node)


def _word(word: tuple[Part, ...], record: str, depth: int) -> list[str]:
    if len(word) == 1:
        return _node(word[0], record, depth)
    picture, fields = joined_values.picture_of(word), [part for part in word if isinstance(part, Field)]
    cut = f"cut_joined(file.word({picture!r}), {joined_values.texts_around(word)!r})"
    return [f"file.put_back({picture!r}, {cut})", *_parts(fields, record, depth)]


def _conditions(item: Line | Repeat) -> list[str]:
    return [
        f"file.require({python_source(test)}, {test.text + ' does not hold'!r})" for test in item.conditions
    ]


def _list(
    node: Array | Repeat, record: str, depth: int, reading: list[str], element: str, positions: str = ""
) -> list[str]:
    """The statements that read a list and check its rules. `reading` comes before each `element`."""
    name, position, rows = node.name, position_name(node.name), f"list{depth}"
    lines = [f"{rows} = []", f"for v[{position!r}] in {positions or node.extent.validator_positions(name)}:"]
    lines += _indent([*reading, f"{rows}.append({element})"])
    if node.extent.closing:
        lines += [f"file.literal({node.extent.closing!r})", *(["file.end_line()"] if reading else [])]
    for rule in node.rules:
        keys = [python_source(key) for key in rule.keys]
        key = keys[0] if len(keys) == 1 else f"({', '.join(keys)})"
        if rule.COMPARES_LISTS and isinstance(node, Repeat) and _holds_lists(node):
            key = f"tuple(tuple(x) if isinstance(x, list) else x for x in [{', '.join(keys)}])"
        extra = "".join(f", {x if isinstance(x, int) else python_source(x)}" for x in rule.check_arguments)
        lines += [f"keys = [{key} for v in each(v, {position!r}, {rows}, {node.single!r})]"]
        lines += [f"file.obey({rule.text!r}, {rule.check.__name__}(keys{extra}))"]
    return [*lines, f"{record}[{name!r}] = v[{name!r}] = {rows}"]


def _holds_lists(repeat: Repeat) -> bool:
    return not all(isinstance(item, Line) and Array not in map(type, item.parts) for item in repeat.body)
