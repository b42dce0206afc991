"""A statement's tree as HTML. Every tag is written here, and all that comes from the statement is escaped."""

import re
from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import assert_never

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip, printable
from ojharness.base.units import show_bytes
from ojharness.errors import UsageError
from ojharness.problems.formats.statements.editions import Edition
from ojharness.problems.formats.statements.formulas import BadFormula
from ojharness.problems.formats.statements.tree import DocNode, is_web_address
from ojharness.reports.html.mathml import to_mathml

_MEDIA_TYPES = {"png": "png", "svg": "svg+xml", "jpg": "jpeg", "gif": "gif", "webp": "webp", "bmp": "bmp"}
_MOST_IMAGE_BYTES = 64 << 20
_TAGS = {
    "emph": "em",
    "strong": "strong",
    "code": "code",
    "underline": "u",
    "strike": "s",
    "sub": "sub",
    "sup": "sup",
    "small": "small",
    "paragraph": "p",
    "bullets": "ul",
    "item": "li",
    "quote": "blockquote",
    "row": "tr",
}
# Marks that must stay on the line of the formula that they touch.
_OPENING, _CLOSING = re.compile(r"[(\[“‘«]{1,3}$"), re.compile(r"[.,;:!?)\]”’»]{1,3}|[-'’][a-z]{1,2}\b")


def as_text(text: str) -> str:
    """Control characters become visible; spaces of any width, and the joiners of some scripts, stay."""
    return escape(printable(text, keep="\n\t\u00a0\u00ad\u2002\u2003\u2009\u200c\u200d\u202f\u3000"))


class StatementWriter:
    """`samples` gives the HTML of the next sample, or of all that are left."""

    def __init__(
        self, edition: Edition | None, samples: Callable[[int | None], str], diagnostics: Diagnostics
    ) -> None:
        self._edition = edition
        self._samples = samples
        self._diagnostics = diagnostics
        self._is_in_float = False
        self._image_bytes = 0
        self.footnotes: list[str] = []

    def write(self, node: DocNode) -> str:
        match node.kind:
            case "text":
                return as_text(node.text)
            case "emph" | "strong" | "code" | "underline" | "strike" | "sub" | "sup" | "small":
                return f"<{_TAGS[node.kind]}>{self._inside(node)}</{_TAGS[node.kind]}>"
            case "paragraph" | "bullets" | "item" | "quote" | "row":
                return f"<{_TAGS[node.kind]}>{self._inside(node)}</{_TAGS[node.kind]}>\n"
            case "caps" | "large":
                return f'<span class="{node.kind}">{self._inside(node)}</span>'
            case "center" | "caption":
                return f'<div class="{node.kind}">{self._inside(node)}</div>\n'
            case "group":
                return self._inside(node)
            case "math" | "display":
                return self._formula(node)
            case "break":
                return "<br>"
            case "rule":
                return "<hr>\n"
            case "link":
                if not is_web_address(node.target):
                    return self._inside(node)
                return f'<a href="{as_text(node.target)}" rel="noreferrer">{self._inside(node)}</a>'
            case "image":
                return self._image(node)
            case "omitted":
                return _omitted(node.text)
            case "footnote":
                self.footnotes.append(self._inside(node))
                return f"<sup>{len(self.footnotes)}</sup>"
            case "heading":
                level = min(node.number + 2, 5)
                return f"<h{level}>{self._inside(node)}</h{level}>\n"
            case "numbers":
                style = f' type="{as_text(node.text)}"' if node.text else ""
                return f'<ol start="{node.number}"{style}>{self._inside(node)}</ol>\n'
            case "listing":
                return f"<pre>\n{as_text(node.text)}</pre>\n"
            case "table":
                return f'<table class="grid">{self._inside(node)}</table>\n'
            case "cell":
                return self._cell(node)
            case "figure":
                return self._figure(node)
            case "next_sample" | "other_samples":
                return self._samples(1 if node.kind == "next_sample" else None)
            case _:
                assert_never(node.kind)

    def _inside(self, node: DocNode) -> str:
        pieces: list[str] = []
        children = [*node.children, DocNode("text")]
        for at, child in enumerate(node.children):
            if child.kind != "math":
                pieces.append(self.write(children[at]))
                continue
            opening = _OPENING.search(pieces[-1][-3:]) if at and children[at - 1].kind == "text" else None
            if opening:
                pieces[-1] = pieces[-1].removesuffix(opening[0])
            closing = _CLOSING.match(children[at + 1].text) if children[at + 1].kind == "text" else None
            if closing:
                children[at + 1] = DocNode("text", text=children[at + 1].text.removeprefix(closing[0]))
            pieces.append(self._formula(child, opening[0] if opening else "", closing[0] if closing else ""))
        return "".join(pieces)

    def _formula(self, node: DocNode, before: str = "", after: str = "") -> str:
        try:
            lines = to_mathml(node.text, is_display=node.kind == "display")
        except BadFormula as fault:
            self._diagnostics.note(f"the formula ${clip(node.text, 40)}$ is shown as text: {fault}")
            return f'{before}<code class="formula">${as_text(node.text)}$</code>{as_text(after)}'
        inside = before + '</span><wbr><span class="whole">'.join(lines) + as_text(after)
        return f'<span class="whole">{inside}</span>' if before or after or len(lines) > 1 else inside

    def _image(self, node: DocNode) -> str:
        assert self._edition, "an outline has no images"
        try:
            image = self._edition.image(node.target, [*_MEDIA_TYPES])
            self._image_bytes += len(image.data)
            if self._image_bytes > _MOST_IMAGE_BYTES:
                raise UsageError(f"a statement's images may take {show_bytes(_MOST_IMAGE_BYTES)} in all")
        except UsageError as error:
            self._diagnostics.note(f"the image {clip(node.target, 80)} is left out: {error}")
            return _omitted(node.text or clip(node.target, 80))
        width = 1 if self._is_in_float else node.width
        size = f' style="width:{width:.0%}"' if width else ""
        source = f"data:image/{_MEDIA_TYPES[image.kind]};base64,{b64encode(image.data).decode()}"
        return f'<img alt="{as_text(node.text)}"{size} src="{source}">'

    def _cell(self, node: DocNode) -> str:
        tag = "th" if node.is_header else "td"
        spans = zip(("colspan", "rowspan"), node.span, strict=True)
        attributes = "".join(f' {name}="{count}"' for name, count in spans if count > 1)
        attributes += f' class="{node.align}"' if node.align else ""
        return f"<{tag}{attributes}>{self._inside(node)}</{tag}>"

    def _figure(self, node: DocNode) -> str:
        if not node.align:
            return f"<figure>{self._inside(node)}</figure>\n"
        self._is_in_float = True
        inside = self._inside(node)
        self._is_in_float = False
        return f'<figure class="to-{node.align}" style="width:{node.width or 0.4:.0%}">{inside}</figure>\n'


def _omitted(what: str) -> str:
    return f'<span class="omitted">{as_text(what)}</span>'
