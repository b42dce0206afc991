"""The table of subtasks, for a statement that has none of its own."""

import re
from collections import Counter
from typing import NamedTuple

from ojharness.base.diagnostics import Diagnostics
from ojharness.model import Group, Problem
from ojharness.problems.formats.statements.constraints import constraint_nodes
from ojharness.problems.formats.statements.headings import part_named, word_for
from ojharness.problems.formats.statements.tree import DocNode, heading_node, text_node

_POINTS = re.compile(
    r"(?i)\b(points?|pts|scores?|marks|punkt[ye]?|punt(os|i|en)|pontos|poäng|баллы?|бали)\b|分值"
)
_SCORING = re.compile(r"(?i)\b(scoring|sub-?tasks?|grading|test groups|podzadania|подзадачи)\b|子任务")
_GROUP = re.compile(r"(?i)sub-?task|group|grupp|podzadani|подзадач|групп|子任务")


class _Row(NamedTuple):
    name: str
    points: float | None
    constraints: tuple[str, ...]
    needs: tuple[str, ...]
    is_summed: bool


def add_subtasks(body: DocNode, problem: Problem, language: str, diagnostics: Diagnostics) -> None:
    """At the end of the section on scoring, or as a new section where the samples would start."""
    if not (rows := _rows(problem)):
        return
    blocks = body.children
    start = next((at for at, block in enumerate(blocks) if _opens_scoring(block)), None)
    end = None if start is None else section_end(blocks, start)
    own = [node for node in body.walk() if _is_scoring_table(node)]
    section = blocks[start:end] if start is not None else []
    points = Counter(f"{row.points:g}" for row in rows if row.points)
    written = " ".join(node.text for block in own or section for node in block.walk())
    is_told = points <= Counter(re.findall(r"[0-9]+(?:\.[0-9]+)?", written))
    if own or (points and is_told) or any(node.kind == "table" for block in section for node in block.walk()):
        if not is_told:
            worth = ", ".join(f"{row.points:g}" for row in rows if row.points)
            diagnostics.note(f"its table of subtasks does not give the points that the groups have: {worth}")
    elif end is not None:
        blocks.insert(end, _table(rows))
    else:
        at = place_of_samples(blocks)
        blocks[at:at] = [heading_node(word_for("scoring", language)), _table(rows)]


def section_end(blocks: list[DocNode], start: int) -> int:
    def ends_it(block: DocNode) -> bool:
        return block.kind == "other_samples" or (
            block.kind == "heading" and block.number <= blocks[start].number
        )

    return next((at for at in range(start + 1, len(blocks)) if ends_it(blocks[at])), len(blocks))


def place_of_samples(blocks: list[DocNode]) -> int:
    """Where the statement asks for them; or else before the notes that follow its input and output."""
    parts = [part_named(block.plain_text) if block.kind == "heading" else "" for block in blocks]
    after = max(
        (at for at, part in enumerate(parts) if part in ("input", "output", "interaction")), default=0
    )
    for at, block in enumerate(blocks):
        if block.kind in ("next_sample", "other_samples") or (
            at >= after and parts[at] in ("examples", "notes")
        ):
            return at
    return len(blocks)


def _opens_scoring(block: DocNode) -> bool:
    text = block.plain_text if block.kind == "heading" else ""
    return part_named(text) == "scoring" or bool(_SCORING.search(text))


def _is_scoring_table(node: DocNode) -> bool:
    heads = " ".join(cell.plain_text for row in node.children[:1] for cell in row.children)
    return node.kind == "table" and bool(_POINTS.search(heads) and _GROUP.search(heads))


def _scored_groups(group: Group) -> list[Group]:
    """A package may keep them all within one, such as `secret`."""
    inner = [one for one in group.members if isinstance(one, Group) and one.counts and one.points != 0]
    return (_scored_groups(inner[0]) or inner) if len(inner) == 1 else inner


def _rows(problem: Problem) -> list[_Row]:
    constraints = {subtask.name: subtask.constraints for subtask in problem.subtasks}
    if problem.scoring is None:  # Groups without points are the setter's own affair.
        return []
    worth = {test.name: test.points for test in problem.tests}
    rows = []
    for group in _scored_groups(problem.scoring):
        each = [worth.get(member) for member in group.members if isinstance(member, str)]
        points = group.points or (each[0] if group.aggregate == "min" and len(set(each)) == 1 else None)
        is_summed = group.aggregate in ("sum", "avg") and len(group.members) > 1
        rows.append(_Row(group.name, points, constraints.get(group.name, ()), group.needs, is_summed))
    return rows if any(row.points for row in rows) else []


def _table(rows: list[_Row]) -> DocNode:
    numbers = {row.name: str(number) for number, row in enumerate(rows, 1)}

    def constraints(row: _Row) -> list[DocNode]:
        nodes = [node for one in row.constraints for node in (text_node("; "), *constraint_nodes(one))]
        return nodes[1:] or [text_node("No further constraints")]

    def points(row: _Row) -> str:
        return "" if row.points is None else f"{'up to ' * row.is_summed}{row.points:g}"

    columns = {
        "Subtask": [[text_node(numbers[row.name])] for row in rows],
        "Name": [[text_node(row.name.rpartition("/")[2])] for row in rows],
        "Points": [[text_node(points(row))] for row in rows],
        "Constraints": [constraints(row) for row in rows],
        "Needs": [[text_node(", ".join(numbers.get(one, one) for one in row.needs) or "—")] for row in rows],
    }
    if all(
        re.fullmatch(rf"(?i)(.*/)?(group|subtask|st?|g)?[-_ ]*0*{numbers[row.name]}", row.name)
        for row in rows
    ):
        del columns["Name"]
    if not any(row.constraints for row in rows):
        del columns["Constraints"]
    if not any(row.needs for row in rows):
        del columns["Needs"]
    lines = [[[text_node(title)] for title in columns], *zip(*columns.values(), strict=True)]
    table = DocNode("table", [DocNode("row") for _ in lines])
    for y, line in enumerate(lines):
        for title, nodes in zip(columns, line, strict=True):
            is_text = title in ("Name", "Constraints")
            table.children[y].children.append(
                DocNode("cell", nodes, align="left" if is_text else "center", is_header=y == 0)
            )
    return table
