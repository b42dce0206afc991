"""HTML into the tree. Nothing is loaded or run."""

import re
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ojharness.problems.formats.statements.tree import DocNode, Kind, heading_node, text_node
from ojharness.problems.formats.statements.web_formulas import drawn_formula, with_formulas

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("p", "div", "section", "article", "main", "center", "blockquote"), "paragraph"),
    **dict.fromkeys(("dl", "dt", "dd", "details", "summary", "fieldset", "legend", "header"), "paragraph"),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("ul", "ol"), "bullets"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("img", "svg"), "image"),
    "li": "item",
    "tr": "row",
    "table": "table",
    "var": "math",
    "sub": "sub",
    "sup": "sup",
    "br": "break",
    "hr": "rule",
    "figcaption": "caption",
}
_KINDS_BY_CLASS: dict[str, Kind] = {
    "tex-span": "math",
    "tex-font-style-tt": "code",
    "tex-font-style-striked": "strike",
    "illustration": "figure",
}
_HEADING_CLASSES = {"section-title", "pst", "panel_title"}
_LISTING_CLASSES = {"sio", "sampledata"}
_PART_CLASSES = {"input-specification": "Input", "output-specification": "Output"}
_UNSEEN = {
    *("script", "style", "head", "noscript", "template", "iframe", "object", "nav", "footer", "aside"),
    *("button", "select", "input", "textarea", "rt", "rp", "-comment"),
}
_UNSEEN_CLASSES = {"btn-copy", "div-btn-copy", "input-output-copier", "copy-btn", "sr-only", "epigraph"}


def nodes_in(element: LexborNode, *, needs_three_dollars: bool) -> list[DocNode]:
    """On Codeforces a formula `needs_three_dollars`, and one is a real dollar sign."""
    return _Reader(needs_three_dollars).children(element)


def html_nodes(fragment: str) -> list[DocNode]:
    """The nodes of some HTML within Markdown."""
    body = LexborHTMLParser(f"<body>{fragment}").body
    return nodes_in(body, needs_three_dollars=False) if body else []


class _Reader:
    """Turns the parser's elements into our nodes."""

    def __init__(self, needs_three_dollars: bool) -> None:
        self._needs_three_dollars = needs_three_dollars

    def children(self, element: LexborNode, *, is_literal: bool = False) -> list[DocNode]:
        """With `is_literal`, a dollar sign opens no formula."""
        nodes: list[DocNode] = []
        for is_text, run in groupby(self._contents(element), lambda node: node.kind == "text"):
            if not is_text:
                nodes += run
            elif is_literal:
                nodes.append(text_node("".join(node.text for node in run)))
            else:
                text = "".join(node.text for node in run)
                nodes += with_formulas(text, needs_three_dollars=self._needs_three_dollars)
        return nodes

    def _contents(self, element: LexborNode) -> list[DocNode]:
        return [node for child in element.iter(include_text=True) for node in self._read(child)]

    def _read(self, element: LexborNode) -> list[DocNode]:
        tag = element.tag or ""
        if element.is_text_node:
            return [text_node(element.text_content or "")]
        if not element.is_element_node:
            return []
        classes = (element.attrs.get("class") or "").split()
        if (tex := drawn_formula(element, classes)) is not None:
            return [DocNode("math", text=tex)] if tex else []
        if (
            tag in _UNSEEN
            or _UNSEEN_CLASSES.intersection(classes)
            or _is_header_of_codeforces(element, classes)
        ):
            return []
        # So CSES and pandoc mark a formula that is not drawn yet.
        if "math" in classes and not element.css_first(".katex, script, mjx-container"):
            return [DocNode("math", text=re.sub(r"^\\[(\[]|\\[)\]]$", "", element.text().strip()))]
        if tag == "pre" or _LISTING_CLASSES.intersection(classes):
            return [self._listing(element)]
        if re.fullmatch("h[1-6]", tag) or _HEADING_CLASSES.intersection(classes):
            return [DocNode("heading", self.children(element), number=int(tag[1]) if tag[0] == "h" else 2)]
        kind = next((_KINDS_BY_CLASS[name] for name in classes if name in _KINDS_BY_CLASS), _KINDS.get(tag))
        if kind is None:
            return self._contents(element)
        node = DocNode(kind, [] if kind == "image" else self.children(element, is_literal=kind == "code"))
        if kind in ("table", "row"):
            node.children = [child for child in node.children if child.kind in ("row", "cell")]
        return [*(heading_node(_PART_CLASSES[name]) for name in classes if name in _PART_CLASSES), node]

    def _listing(self, element: LexborNode) -> DocNode:
        inside = _as_lines(self.children(element))
        return DocNode("listing", inside, text=_verbatim(element))


def _is_header_of_codeforces(element: LexborNode, classes: list[str]) -> bool:
    """It has the title and the limits, and labels that read like headings."""
    return "header" in classes and element.css_first(".time-limit") is not None


def _as_lines(nodes: list[DocNode]) -> list[DocNode]:
    """Within a listing, a block is a line, and all is code already."""
    lines: list[DocNode] = []
    for node in nodes:
        if node.kind in ("paragraph", "item"):
            lines += [*_as_lines(node.children), DocNode("break")]
        elif node.kind == "bullets" or (node.kind == "code" and len(nodes) <= 3 and "\n" in _text_of(node)):
            lines += _as_lines(node.children)
        else:
            lines.append(node)
    return lines


def _text_of(node: DocNode) -> str:
    return "".join(inner.text for inner in node.walk())


def _verbatim(element: LexborNode) -> str:
    """The text of a listing, with the line breaks that a browser shows."""
    text = ""
    for child in element.iter(include_text=True):
        if child.is_text_node:
            text += child.text_content or ""
        elif child.tag == "br":
            text += "\n"
        elif child.tag in ("div", "p", "li"):
            text += _verbatim(child).removesuffix("\n") + "\n"
        elif child.is_element_node and child.tag not in _UNSEEN:
            text += _verbatim(child)
    return text
