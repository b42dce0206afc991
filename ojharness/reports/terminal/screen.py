"""A rich console that takes all text literally."""

import textwrap
from collections.abc import Mapping
from typing import IO

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from ojharness.base.text import printable
from ojharness.model import Verdict
from ojharness.reports.wording import Styles

VERDICT_STYLES = {
    Verdict.AC: "green",
    Verdict.WA: "red",
    Verdict.TLE: "yellow",
    Verdict.MLE: "magenta",
    Verdict.OLE: "magenta",
    Verdict.RTE: "blue",
    Verdict.CE: "cyan",
    Verdict.JE: "red reverse",
}

_LABEL_WIDTH = 9
UNBROKEN = "\N{NO-BREAK SPACE}"  # A space at which `labelled` does not wrap.

Styled = str | tuple[str, str] | Text


def text(*parts: Styled) -> Text:
    """Strings, or strings with a style, with whatever could steer a terminal escaped."""
    return Text.assemble(
        *(
            part
            if isinstance(part, Text)
            else (_safe(part), "")
            if isinstance(part, str)
            else (_safe(part[0]), part[1])
            for part in parts
        )
    )


def _safe(words: str) -> str:
    return printable(words, keep="\n\t").expandtabs(4)


def badge(verdict: Verdict) -> Text:
    return Text(verdict, f"bold {VERDICT_STYLES[verdict]}")


def table(*headings: str) -> Table:
    """A heading that starts with `>` is of a column of figures."""
    made = Table(box=None, pad_edge=False, header_style="dim", show_header=any(headings))
    for heading in headings:
        is_figure = heading.startswith(">")
        made.add_column(
            Text(heading.lstrip(">")),
            justify="right" if is_figure else "left",
            no_wrap=is_figure,
            overflow="fold",
        )
    return made


class Screen:
    """The console that reports draw on, with the styles of the problems."""

    def __init__(
        self,
        file: IO[str] | None = None,
        styles: Mapping[str, Styles] | None = None,
        console: Console | None = None,
    ) -> None:
        self.console = console or Console(file=file, markup=False, highlight=False, emoji=False)
        self.styles = styles or {}

    @property
    def width(self) -> int:
        return self.console.width

    def line(self, *parts: Styled) -> None:
        """In a pipe it stays one line, so that it can be searched for and copied."""
        self.console.print(text(*parts), soft_wrap=not self.console.is_terminal)

    def verbatim(self, *parts: Styled) -> None:
        self.console.print(text(*parts), soft_wrap=True)

    def labelled(self, label: tuple[str, str], *items: str, wraps: bool = True) -> None:
        """Items below each other, beside a label. In a pipe, or without `wraps`, each is one line."""
        width = max(self.width - _LABEL_WIDTH, _LABEL_WIDTH)
        words, style = label
        for item in items:
            lines = [item]
            if wraps and self.console.is_terminal:
                lines = textwrap.wrap(item, width, subsequent_indent="  ", break_on_hyphens=False)
            for line in lines:
                self.verbatim((words.ljust(_LABEL_WIDTH), style), line.replace(UNBROKEN, " "))
                words = ""

    def show(self, renderable: RenderableType) -> None:
        self.console.print(renderable)

    def drawing(self, problem: str, picture: str) -> Text:
        drawn = text(picture)
        for start, end, style in self.styles[problem](drawn.plain) if problem in self.styles else ():
            drawn.stylize(style, start, end)
        return drawn

    def side_by_side(self, blocks: list[Text], gap: int = 3) -> None:
        """As many in a row as fit. A block is never wrapped, since that would ruin a drawing."""
        rows: list[list[tuple[list[Text], int]]] = [[]]
        for block in blocks:
            lines = list(block.split("\n", allow_blank=True))
            width = max(line.cell_len for line in lines)
            if rows[-1] and sum(taken + gap for _, taken in rows[-1]) + width > self.width:
                rows.append([])
            rows[-1].append((lines, width))
        for number, row in enumerate(rows if blocks else ()):
            joined = [Text()] * bool(number)
            for at in range(max(len(lines) for lines, _ in row)):
                line = Text()
                for lines, width in row:
                    cell = lines[at] if at < len(lines) else Text()
                    line.append_text(cell).append(" " * (width - cell.cell_len + gap))
                line.rstrip()
                joined.append(line)
            self.console.print(Text("\n").join(joined), soft_wrap=True)
