"""Values joined without spaces, such as `h:m` or `(x,y)`: their pieces, and whether they can be cut."""

import re
from collections.abc import Sequence

from ojharness.base.yamlnodes import Node
from ojharness.contract.compile.parse_domain import NAME
from ojharness.contract.language.domains.spelling import is_word
from ojharness.contract.language.faults import quote
from ojharness.contract.language.tree import Field, Line, Part, Word, ends_line

_PIECE = re.compile(rf"""(?P<name>{NAME.pattern})|'(?P<quoted>[^']+)'|(?P<marks>[^\w'"]+)""")


def joined_pieces(text: str) -> list[str | Word]:
    """The names and the fixed texts, which alternate. There are none if it is not a joined word."""
    matches = list(_PIECE.finditer(text))
    if "".join(match[0] for match in matches) != text or not is_word(text):
        return []
    pieces: list[str | Word] = []
    for match in matches:
        last, fixed = pieces[-1] if pieces else None, match["quoted"] or match["marks"]
        if isinstance(last, str) and (not fixed or match[0][0] == "["):  # A bracket there begins a list.
            return []
        if match["marks"] and not fixed.isascii():  # That is mostly a slip of the editor.
            return []
        if fixed and isinstance(last, Word):
            pieces[-1] = Word(last.text + fixed)
        else:
            pieces.append(Word(fixed) if fixed else match["name"])
    return pieces if len(pieces) > 1 else []


def refuse_unclear_cuts(word: Sequence[Part], node: Node) -> None:
    """Refuses a value that may hold the fixed text after it, since a reader cuts where that first occurs."""
    fields = [(at, part) for at, part in enumerate(word) if isinstance(part, Field)]
    for at, field in fields:
        if ends_line(field):
            raise node.error(f"'{field.name}' may be empty or hold spaces, so it cannot be joined to others")
        after = word[at + 1] if at < fields[-1][0] else None
        if isinstance(after, Word) and field.domain.may_continue_with(after.text[0]):
            raise node.error(f"'{field.name}' may hold {quote(after.text[0])}, so that cannot mark its end")


def refuse_torn_line(line: Line, node: Node) -> None:
    """Refuses half a bracketed word: YAML reads `[(x,y)]` as the two lines `(x` and `y)`."""
    joined = [part for word in line.words if len(word) > 1 for part in word]
    every = [part.text for part in line.parts if isinstance(part, Word)]
    opens = any(isinstance(part, Word) and "(" in part.text for part in joined)
    if opens and not any(closer in text for text in every for closer in ")]"):
        raise node.error(f"{quote(node.text())} lacks a ')'; inside [ ], quote a line that has a comma")
