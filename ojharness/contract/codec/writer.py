"""Cases to the strict layout. The data may come from a user's generator, so its shape is checked."""

import numbers
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any

from ojharness.base.text import count_of
from ojharness.contract.codec.reader import require_layout
from ojharness.contract.codec.spelling import column_speller, speller
from ojharness.contract.expressions import evaluator
from ojharness.contract.faults import InputError, InputFault, quote, show
from ojharness.contract.tree import (
    TAG,
    Array,
    Case,
    Conditional,
    Contract,
    Env,
    Field,
    Item,
    Line,
    Repeat,
    Strings,
    Tagged,
    Word,
    grid_row,
    position_name,
    table_columns,
)

WritePart = Callable[[Case, Env, list[str]], None]  # It appends whole lines, without their line ends.


def write(contract: Contract, cases: Sequence[Case]) -> bytes:
    """The file that holds these cases. Their shape is checked, but not their domains or rules."""
    require_layout(contract)
    frame, write_case = contract.frame, case_writer(contract)
    if not isinstance(cases, list | tuple):
        raise InputError(1, 1, f"expected a list of cases, found {_kind(cases)}", "syntax")
    if frame.kind == "single" and len(cases) != 1:
        raise InputError(1, 1, f"a file holds one case, not {len(cases)}", "domain")
    lines = [str(len(cases))] if frame.kind == "counted" else []
    for number, case in enumerate(cases, 1):
        if frame.blank_line and frame.blank_before(number):
            lines.append("")
        first = len(lines)
        try:
            write_case(_record(case), {}, lines)
            if frame.label and frame.label.own_line:
                lines.insert(first, frame.label.of(number))
            elif frame.label:
                lines[first] = f"{frame.label.of(number)} {lines[first]}".rstrip(" ")
            if frame.closing and lines[first].partition("\n")[0].split() == frame.closing.split():
                raise InputFault("rule", f"a case cannot begin with the closing line {quote(frame.closing)}")
        except InputFault as fault:
            fault.case = number if contract.multi_case else None
            raise InputError(
                sum(line.count("\n") + 1 for line in lines[:first]) + 1, 1, fault.message, fault.stage
            ) from None
        if frame.blank_line == "after":
            lines.append("")
    if frame.closing:
        lines.append(frame.closing)
    return "\n".join([*lines, ""]).encode(errors="surrogateescape")


@lru_cache(maxsize=64)
def case_writer(contract: Contract) -> WritePart:
    """It leaves the values of the case's names in the environment, with the counts that it filled in."""
    return _body(contract.body, contract.body)


def _kind(value: object) -> str:
    return type(value).__name__


def _record(value: Any) -> Case:
    if not isinstance(value, dict):
        raise InputFault("syntax", f"expected a dict, found {_kind(value)}")
    return value


def _list(node: Array | Repeat, record: Case, count: int) -> Sequence[Any]:
    if node.name not in record:
        raise InputFault("syntax", f"the key '{node.name}' is missing")
    values = record[node.name]
    if not isinstance(values, list | tuple | range):
        raise InputFault("syntax", f"expected a list, found {_kind(values)}", path=node.name)
    if len(values) != count:
        wanted = f"{node.count.text} is {show(count)}" if node.count.names else f"needs {count}"
        raise InputFault("syntax", f"it has {count_of(len(values), 'element')}, but {wanted}", path=node.name)
    return values


def _implied_count(name: str, items: tuple[Item, ...], record: Case) -> int | None:
    """The length of the first list or string in `record` whose count is just `name`."""
    for item in items:
        if isinstance(item, Tagged):
            found = _implied_count(name, item.variants, record)
        elif isinstance(item, Conditional):
            found = _implied_count(name, item.body, record)
        else:
            nodes = [item] if isinstance(item, Repeat) else item.parts
            lengths = (
                _length(name, node, record.get(node.name)) for node in nodes if not isinstance(node, Word)
            )
            found = next((length for length in lengths if length is not None), None)
        if found is not None:
            return found
    return None


def _length(name: str, node: Field | Array | Repeat, value: Any) -> int | None:
    if not isinstance(node, Field):
        if not isinstance(value, list | tuple | range):
            return None
        if node.count.name == name:
            return len(value)
        value = value[0] if value else None
    if isinstance(node, Repeat):
        row = {node.single: value} if node.single else value
        return _implied_count(name, node.body, row) if isinstance(row, dict) else None
    exact = isinstance(node.domain, Strings) and node.domain.low.name == node.domain.high.name == name
    return len(value) if exact and isinstance(value, str) else None


def _body(items: tuple[Item, ...], siblings: tuple[Item, ...]) -> WritePart:
    """`siblings` are all the items that fill the same record."""
    steps = [_item(item, siblings) for item in items]
    if len(steps) == 1:
        return steps[0]

    def write_body(record: Case, env: Env, lines: list[str]) -> None:
        for step in steps:
            step(record, env, lines)

    return write_body


def _item(item: Item, siblings: tuple[Item, ...]) -> WritePart:
    if isinstance(item, Line):
        return _line(item, siblings)
    if isinstance(item, Repeat):
        return _repeat(item)
    if isinstance(item, Tagged):
        return _tagged(item)
    holds, body = evaluator(item.condition), _body(item.body, siblings)
    return lambda record, env, lines: body(record, env, lines) if holds(env) else None


def _line(line: Line, siblings: tuple[Item, ...]) -> WritePart:
    parts = [_part(part, siblings) for part in line.parts]
    return lambda record, env, lines: lines.append(
        " ".join(filter(None, [part(record, env) for part in parts]))
    )


def _part(part: Word | Field | Array, siblings: tuple[Item, ...]) -> Callable[[Case, Env], str]:
    if isinstance(part, Word):
        return lambda record, env: part.text
    name, spell = part.name, speller(part.domain)

    def write_field(record: Case, env: Env) -> str:
        if (value := record.get(name)) is None and (value := _implied_count(name, siblings, record)) is None:
            raise InputFault("syntax", f"the key '{name}' is missing")
        text = spell(value, name)
        plain = isinstance(value, int | str | Decimal)
        env[name] = value if plain else int(value) if isinstance(value, numbers.Integral) else Decimal(text)
        return text

    if isinstance(part, Field):
        return write_field
    size, spell_all = evaluator(part.count), column_speller(part.domain)

    def write_array(record: Case, env: Env) -> str:
        env[name] = values = _list(part, record, size(env))
        return " ".join(spell_all(values) or [spell(x, f"{name}[{index}]") for index, x in enumerate(values)])

    return write_array


def _tagged(tagged: Tagged) -> WritePart:
    variants = {str(tag): _line(tagged.variant(tag), (tagged.variant(tag),)) for tag in tagged.tags.options}
    spell = speller(tagged.tags)

    def write_tagged(record: Case, env: Env, lines: list[str]) -> None:
        if TAG not in record:
            raise InputFault("syntax", f"the key '{TAG}' is missing")
        if (tag := spell(record[TAG], TAG)) not in variants:
            raise InputFault("syntax", f"{show(record[TAG])} is not one of {' | '.join(variants)}", path=TAG)
        variants[tag](record, env, lines)
        lines[-1] = f"{tag} {lines[-1]}" if lines[-1] else tag

    return write_tagged


def _repeat(repeat: Repeat) -> WritePart:
    name, single, size = repeat.name, repeat.single, evaluator(repeat.count)
    position, body, at_once = position_name(name), _body(repeat.body, repeat.body), _all_rows(repeat)

    def write_rows(record: Case, env: Env, lines: list[str]) -> None:
        rows = _list(repeat, record, size(env))
        if rows and (block := at_once(rows, env)):
            lines.append(block)
        else:
            for index, row in enumerate(rows):
                env[position] = index + 1
                try:
                    body({single: row} if single else _record(row), env, lines)
                except InputFault as fault:
                    fault.within(name, index, single)
                    raise
        env[name] = rows

    return write_rows


def _all_rows(repeat: Repeat) -> Callable[[Sequence[Any], Env], str | None]:
    """The lines of a table or a grid in one step. It gives None on anything unusual."""
    plan = [(itemgetter(field.name), column_speller(field.domain)) for field in table_columns(repeat)]

    def table(rows: Sequence[Any], env: Env) -> str | None:
        if not repeat.single and set(map(type, rows)) != {dict}:
            return None
        columns = []
        for pick, spell_all in plan:
            try:
                column = spell_all(rows if repeat.single else list(map(pick, rows)))
            except KeyError:
                return None
            if column is None:
                return None
            columns.append(column)
        return "\n".join(map(" ".join, zip(*columns, strict=True)))

    if not (row := grid_row(repeat)):
        return table if plan else lambda rows, env: None
    size, spell_cells = evaluator(row.count), column_speller(row.domain)

    def grid(rows: Sequence[Any], env: Env) -> str | None:
        width = size(env)
        if not width or set(map(type, rows)) != {list} or set(map(len, rows)) != {width}:
            return None
        if (cells := spell_cells(list(chain.from_iterable(rows)))) is None:
            return None
        return "\n".join([" ".join(cells[start : start + width]) for start in range(0, len(cells), width)])

    return grid
