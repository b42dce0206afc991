"""A cursor that lets go of what lies behind it."""

import re
from io import BytesIO
from typing import cast

from ojharness.contract.io.streaming.token_blocks import TokenBlocks
from ojharness.contract.language.cursor import Cursor, Layout

MOST_PIECES = 1 << 14  # Of the template, which empty lines lengthen while no token is read.

_BLANK_LINE = re.compile(rb"[^\S\n]*(\n|\Z)")


class StreamingCursor(Cursor):
    """A position in a large file. The layout is filled in as reading goes on, and held only if it differs."""

    def __init__(self, data: bytes, by_line: bool, wanted: Layout) -> None:
        self.blocks = TokenBlocks(data)
        super().__init__(data, by_line, cast(list[bytes], self.blocks))
        self._wanted = wanted
        self._settled = 0  # The token at which the template starts.
        self._due = 0  # The token from which `settle` acts again.
        self._agreed = 0  # So many bytes of the layout are those of the file.
        self._layout: BytesIO | None = None

    def left_in_block(self) -> int:
        return self.blocks.end_of_block(self.at) - self.at

    def settle(self) -> None:
        """Move the template so far into the layout, and forget its tokens.

        Call it between elements or cases. It acts about once for each block.
        """
        if self.at < self._due and len(self.template) < MOST_PIECES:
            return
        if any(looks_back() for looks_back in self.looking_back):
            return
        unfinished = b" " if self.template[-1].endswith(b" ") else b""  # It may yet become a line break.
        self.template[-1] = self.template[-1].removesuffix(unfinished)
        self._fill_template()
        self.template.append(unfinished)
        self.blocks.forget_before(self.at)
        self._settled, self._due = self.at, max(self.blocks.end_of_block(self.at), self.at + 1)

    def _fill_template(self) -> None:
        is_short = self.at - self._settled < 16 * MOST_PIECES
        for piece in [b"".join(self.template)] if is_short else self.template:
            if self._wanted is Layout.NONE:
                break
            slots = piece.count(b"%")
            tokens = self.tokens[self._settled : self._settled + slots]
            self._settled += slots
            self._add_to_layout(piece % (*tokens, *[b"?"] * (slots - len(tokens))))
        self.template.clear()

    def _add_to_layout(self, text: bytes) -> None:
        if self._layout:
            self._layout.write(text)
            if self._wanted is Layout.TO_FIRST_DIFFERENCE and b"\n" in text:
                self._wanted = Layout.NONE
        elif self.data.startswith(text, self._agreed):
            self._agreed += len(text)
        else:
            self._layout = BytesIO()
            self._layout.write(memoryview(self.data)[: self._agreed])
            self._layout.write(text)

    def clean(self) -> bytes:
        self._fill_template()
        return self._layout.getvalue() if self._layout else self.data[: self._agreed]

    def clean_so_far(self) -> bytes:
        """The clean layout of what has been read. If nothing differs it is the file, to spare a copy."""
        self._fill_template()
        return self._layout.getvalue() if self._layout else self.data

    def offset(self, token: int) -> int:
        return self.blocks.offset(token)

    def _line_of(self, token: int) -> int:
        return self.blocks.line_of(token)

    def _first_token_from(self, line: int) -> int:
        return self.blocks.line_start(line)[0]

    def _text_of(self, line: int) -> bytes:
        return self.data[self.blocks.line_start(line)[1] : self.blocks.line_start(line + 1)[1]]

    def _is_blank(self, line: int) -> bool:
        start = self.blocks.line_start(line)[1]
        return start < len(self.data) and bool(_BLANK_LINE.match(self.data, start))
