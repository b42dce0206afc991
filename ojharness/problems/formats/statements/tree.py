"""A statement as a tree, whichever language it was marked up in."""

from __future__ import annotations

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Literal

from msgspec import Struct

Style = Literal["emph", "strong", "code", "underline", "strike", "caps", "sub", "sup", "small", "large"]
Align = Literal["", "left", "center", "right"]
Kind = Literal[
    Style,
    "text",
    "math",  # Its text is TeX, as is that of a `display`.
    "display",
    "break",
    "link",
    "image",  # Its text describes it.
    "footnote",
    "omitted",  # What cannot be shown. Its text says what it was.
    "group",
    "paragraph",
    "heading",  # Its number is 1 for a section, and more for those below.
    "bullets",
    "numbers",  # Its number is the first item's. Its text is a, A, i or I, unless it counts in digits.
    "item",
    "quote",
    "center",
    "listing",
    "rule",
    "table",
    "row",
    "cell",
    "figure",
    "caption",
    "next_sample",
    "other_samples",
]
BLOCKS = {
    *("paragraph", "heading", "bullets", "numbers", "quote", "center", "listing", "rule", "table", "figure"),
    *("caption", "next_sample", "other_samples"),
}
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


class DocNode(Struct):
    """A piece of a statement. Which fields count depends on its kind."""

    kind: Kind
    children: list[DocNode] = []
    text: str = ""
    target: str = ""  # A link's address, or an image's file.
    number: int = 0
    align: Align = ""  # Of a cell. For a figure, the side that it floats to.
    width: float = 0.0  # Of an image or a figure, as a share of the line; 0 for its own.
    span: tuple[int, int] = (1, 1)  # A cell's columns and rows.
    is_header: bool = False

    def walk(self) -> Iterator[DocNode]:
        yield self
        for child in self.children:
            yield from child.walk()

    def label_of(self, index: int) -> str:
        """What a numbered list calls its item at `index`."""
        number, label = self.number + index, ""
        if self.text in ("a", "A") and 1 <= number <= len(ascii_lowercase):
            label = ascii_lowercase[number - 1]
        elif self.text in ("i", "I") and 1 <= number < 40:
            label = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
        return (label.upper() if self.text.isupper() else label) or str(number)

    @property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @property
    def plain_text(self) -> str:
        shown = (node for node in self.walk() if node.kind not in ("image", "numbers"))
        pieces = (" " if node.kind == "break" else node.text for node in shown)
        return " ".join("".join(pieces).split())


class Document(Struct):
    """A statement's blocks, apart from its title."""

    body: DocNode
    title: DocNode | None = None
    examples: list[tuple[str, str]] = []  # Inputs with outputs, where the statement spells its samples out.


def text_node(text: str) -> DocNode:
    return DocNode("text", text=text)


def is_web_address(target: str) -> bool:
    """Only such a link is kept: another could run a script, or name a file that does not travel."""
    return target.lower().startswith(("http://", "https://", "mailto:"))


def code_node(text: str) -> DocNode:
    return DocNode("code", [text_node(text)])


def heading_node(text: str) -> DocNode:
    return DocNode("heading", [text_node(text)], number=1)
