"""A statement in a terminal. Formulas stay in TeX, and nothing that carries meaning is left to a style."""

import contextlib
import re

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.model import Problem
from ojharness.problems.formats.statements.display import prose_document
from ojharness.problems.formats.statements.editions import find_editions
from ojharness.problems.formats.statements.tree import BLOCKS, DocNode, Document, text_node
from ojharness.reports.terminal.screen import Screen, text

_STYLES = {"emph": "italic", "strong": "bold", "code": "cyan", "underline": "underline", "heading": "bold"}
_OTHER_SPACES = re.compile("[\u00a0\u2002\u2003\u2009\u202f\u3000]")


def read_statement(problem: Problem) -> Document | None:
    """The edition that a page would show. For one that cannot be read, the cause and then its source."""
    editions = find_editions(problem, Diagnostics())
    if problem.prose and not (editions and editions[0].format != ".pdf"):
        return prose_document(problem.prose)
    if not editions:
        return None
    try:
        return editions[0].read(Diagnostics())
    except (UsageError, OSError) as error:
        blocks = [DocNode("paragraph", [text_node(f"{editions[0].name} cannot be set here: {error}")])]
    if editions[0].format != ".pdf":
        with contextlib.suppress(UsageError, OSError):
            blocks.append(DocNode("listing", text=editions[0].text(Diagnostics())))
    return Document(DocNode("group", blocks))


def show_statement(screen: Screen, document: Document) -> None:
    writer = _Writer()
    title = [DocNode("heading", document.title.children)] if document.title else []
    blocks = writer.blocks([*title, *document.body.children])
    for number, note in enumerate(writer.footnotes, 1):
        blocks.append(writer.labelled([(f"[{number}]", note)]))
    for block in blocks:
        screen.line()
        if isinstance(block, Text):
            screen.line(block)
        else:
            screen.show(block)


class _Writer:
    """Turns nodes into what rich draws, and gathers the footnotes."""

    def __init__(self) -> None:
        self.footnotes: list[DocNode] = []

    def blocks(self, nodes: list[DocNode]) -> list[RenderableType]:
        drawn: list[RenderableType] = []
        run: list[DocNode] = []  # Inline nodes, which a cell or an item may hold without a paragraph.
        for node in [*nodes, DocNode("paragraph")]:
            if node.kind not in BLOCKS:
                run.append(node)
                continue
            drawn += [self._inline(DocNode("group", run)), *self._block(node)]
            run = []
        return [one for one in drawn if not isinstance(one, Text) or one.plain.strip()]

    def labelled(self, items: list[tuple[str, DocNode]]) -> Table:
        grid = Table.grid(padding=(0, 1))
        grid.add_column(justify="right", no_wrap=True)
        grid.add_column(overflow="fold")
        for label, item in items:
            grid.add_row(Text(label), Group(*self.blocks(item.children)))
        return grid

    def _block(self, node: DocNode) -> list[RenderableType]:
        match node.kind:
            case "paragraph" | "heading" | "caption":
                return [self._inline(node)]
            case "bullets":
                return [self.labelled([("•", item) for item in node.children])]
            case "numbers":
                return [
                    self.labelled([(f"{node.label_of(at)}.", one) for at, one in enumerate(node.children)])
                ]
            case "quote":
                return [Padding(Group(*self.blocks(node.children)), (0, 0, 0, 4), expand=False)]
            case "listing":
                return [text((node.text.removesuffix("\n"), _STYLES["code"]))]
            case "rule":
                return [Rule(style="dim")]
            case "table":
                return [self._table(node)]
        return self.blocks(node.children)

    def _table(self, table: DocNode) -> Table:
        """A cell that spans others stands in the first of its places."""
        grid = Table(box=box.SQUARE, show_header=False, show_lines=True)
        covered: set[tuple[int, int]] = set()
        for y, row in enumerate(table.children):
            cells: list[RenderableType] = []
            for cell in row.children:
                while (len(cells), y) in covered:
                    cells.append("")
                columns, rows = cell.span
                covered |= {(len(cells) + x, y + down) for x in range(columns) for down in range(rows)}
                content = [DocNode("strong", cell.children)] if cell.is_header else cell.children
                cells.append(Group(*self.blocks(content)))
            while len(grid.columns) < len(cells):
                grid.add_column(overflow="fold")
            grid.add_row(*cells)
        return grid

    def _inline(self, node: DocNode) -> Text:
        match node.kind:
            case "text":
                return text(_OTHER_SPACES.sub(" ", node.text).replace("\n", " "))
            case "math":
                return text(f"${' '.join(node.text.split())}$")
            case "display":
                return text(f"$${' '.join(node.text.split())}$$")
            case "break":
                return text("\n")
            case "image":
                return text((f"[image: {', '.join(filter(None, (node.text, node.target)))}]", "dim"))
            case "omitted":
                return text((f"[{node.text}]", "dim"))
            case "footnote":
                self.footnotes.append(node)
                return text(f"[{len(self.footnotes)}]")
            case "listing":
                return text(node.text)
        inside = Text(style=_STYLES.get(node.kind, "")).join(map(self._inline, node.children))
        if node.kind in ("sub", "sup"):
            mark = "_" if node.kind == "sub" else "^"
            return text(mark, inside) if inside.plain.isalnum() else text(f"{mark}(", inside, ")")
        if node.kind == "strike":
            return text("~~", inside, "~~")
        if node.kind == "link" and inside.plain != node.target:
            return text(inside, f" ({node.target})")
        return inside
