"""A contract as readable lines."""

import re
from typing import assert_never

from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.pictured_lines import PicturedLine, by_lines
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


def describe(contract: Contract) -> list[str]:
    """Describe a contract in lines: header, framing, layout, domains and rules, each under a heading."""
    names: dict[str, dict[str, None]] = {}
    inventory = Inventory(contract.body)
    for node in inventory.values:
        names.setdefault(node.domain.describe(), {})[node.name] = None
    rules = [promise.text for promise in inventory.promises]
    if contract.check:
        rules.append(f"checked by {contract.check.text()}")
    sections = {
        "Header": _layout(contract.header),
        "Cases": _framing(contract.frame, bool(contract.header)),
        "Lines": _layout(contract.own_lines),
        "Values": [f"{' '.join(sharing)}: {domain}" for domain, sharing in names.items()],
        "Rules": list(dict.fromkeys(rules)),
    }
    if not contract.has_layout:
        return []
    described = []
    for title, lines in sections.items():
        if lines:
            described += [f"{title}:", *_indent(lines)]
    return described


def _indent(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _framing(frame: Frame, has_header: bool) -> list[str]:
    least, most = frame.min_cases, frame.max_cases
    if most is None:
        count = f"{least:,} or more"
    elif least == most:
        count = f"{most:,}"
    else:
        count = f"{least:,} to {most:,}"
    match frame.kind:
        case Framing.SINGLE:
            lines = ["one in each file"]
        case Framing.COUNTED:
            place = "on the line after the header" if has_header else "on the first line"
            place = f"as {frame.counter.name} in the header" if frame.counter else place
            lines = [f"{count}, with their number {place}"]
        case Framing.CLOSED:
            lines = [f"{count}, then the line '{frame.closing}'"]
        case Framing.EOF:
            lines = [f"{count}, up to the end of the file"]
        case Framing.ANSWERS:
            lines = []
        case unknown:
            assert_never(unknown)
    if frame.label:
        place = "on a line of its own" if frame.label.own_line else "in front of its first line"
        lines.append(f"each has '{frame.label.before}k{frame.label.after}' {place}")
    if frame.blank_line:
        lines.append(f"a blank line {frame.blank_line} {'them' if frame.blank_line == 'between' else 'each'}")
    return lines + [f"the total of {total.term.text} is at most {total.limit:,}" for total in frame.totals]


def _layout(items: tuple[Item, ...]) -> list[str]:
    return [line for item in by_lines(items) for line in _item(item)]


def _item(item: Item | PicturedLine) -> list[str]:
    match item:
        case PicturedLine():
            return [item.text]
        case Line():
            return [describe_line(item) or "(a blank line)"]
        case Tagged():
            return [f"{tag} {describe_line(item.variant(tag))}".rstrip() for tag in item.tags.options]
        case Conditional():
            return _block(f"if {item.condition.text}", item.body)
        case Repeat():
            return _block(f"{item.name}[{item.extent.text}]", item.body)
        case _:
            assert_never(item)


def _block(head: str, items: tuple[Item, ...]) -> list[str]:
    body = _layout(items)
    tail = ", each one of" if isinstance(items[0], Tagged) else ""
    return [f"{head}: {body[0]}"] if len(body) == 1 else [f"{head}{tail}:", *_indent(body)]


def describe_line(line: Line) -> str:
    return " ".join(_part(word[0]) if len(word) == 1 else "".join(map(_joined, word)) for word in line.words)


def _joined(part: Part) -> str:
    return re.sub(r"\w+", r"'\g<0>'", part.text) if isinstance(part, Word) else part.name


def _part(part: Part) -> str:
    match part:
        case Word():
            return f"'{part.text}'"
        case Field():
            return part.name
        case Array():
            return f"{part.name}[{part.extent.text}]"
        case _:
            assert_never(part)
