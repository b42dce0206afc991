"""Recovers the TeX of a web page's formulas: from dollar signs, MathML, and what MathJax or KaTeX drew."""

import re

from selectolax.lexbor import LexborNode

from ojharness.problems.formats.statements.tree import DocNode, text_node

_DELIMITED = (
    r"\${6}(.+?)\${6}|\${3}(.+?)\${3}|\\\(((?:(?!\\\().)+?)\\\)|\\\[((?:(?!\\\[).)+?)\\\]|\[tex:(.+?)\]"
)
# As in Markdown, "$5 and $6" is text.
_BETWEEN_DOLLARS = r"\$\$(.+?)\$\$|(?<!\\)\$(?![\"'”’])((?:\\text\w*\{[^{}]*\}|\\.|[^\\$])++)\$(?!\d)"
_FORMULA = re.compile(f"(?s){_DELIMITED}|{_BETWEEN_DOLLARS}")
_OF_CODEFORCES = re.compile(f"(?s){_DELIMITED}")
_LAYOUTS = {
    "msub": "{}_{{{}}}",
    "munder": "{}_{{{}}}",
    "msup": "{}^{{{}}}",
    "mover": "{}^{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mfrac": r"\frac{{{}}}{{{}}}",
}
_DRAWN = re.compile(r"MathJax(_(Preview|Display|SVG|SVG_Display|CHTML|MathML|PHTML))?|MJXc-display")


def with_formulas(text: str, *, needs_three_dollars: bool) -> list[DocNode]:
    """Splits running text at the formulas that a script would have drawn."""
    nodes, done = [], 0
    for match in (_OF_CODEFORCES if needs_three_dollars else _FORMULA).finditer(text):
        nodes += [text_node(text[done : match.start()]), DocNode("math", text=match[match.lastindex or 0])]
        done = match.end()
    return [*nodes, text_node(text[done:])]


def drawn_formula(element: LexborNode, classes: list[str]) -> str | None:
    """The TeX of an element that is a formula: empty if a neighbour gives it. None for any other."""
    if element.tag == "script":
        return element.text() if (element.attrs.get("type") or "").startswith("math/tex") else None
    if any(map(_DRAWN.fullmatch, classes)):
        if "MathJax_Preview" in classes or _is_followed_by_source(element):
            return ""
    elif element.tag not in ("math", "mjx-container") and "katex" not in classes:
        return None
    if source := element.css_first('annotation[encoding="application/x-tex"]'):
        return source.text()
    if (drawn := element.css_first("[data-latex]")) and (tex := drawn.attrs.get("data-latex")):
        return tex
    if mathml := element.css_first("math"):
        return _from_mathml(mathml)
    return _from_katex(element).replace("\ue020=", "≠") if "katex" in classes else None


def _from_katex(element: LexborNode) -> str:
    """For a formula that was drawn without its source. KaTeX lists the rows of a stack from the bottom."""
    if element.is_text_node:
        return element.text_content or ""
    classes = (element.attrs.get("class") or "").split()
    stack = element.css_first(".vlist-t") if "msupsub" in classes or "mfrac" in classes else None
    column = stack.css_first(".vlist") if stack else None
    if not (stack and column):
        return "".join(map(_from_katex, element.iter(include_text=True)))
    rows = [text for row in column.iter() if (text := _from_katex(row))]
    if "mfrac" in classes:
        return r"\frac" + "".join(f"{{{row}}}" for row in reversed(rows))
    marks = "_^" if "vlist-t2" in (stack.attrs.get("class") or "") else "^"
    return "".join(f"{mark}{{{row}}}" for mark, row in zip(marks, rows, strict=False))


def _is_followed_by_source(element: LexborNode) -> bool:
    following = element.next
    return following is not None and following.tag == "script"


def _from_mathml(element: LexborNode) -> str:
    if element.tag in ("mi", "mn", "mo", "mtext", "ms"):
        text = re.sub(r"([{}%])", r"\\\1", element.text())
        is_word = element.tag == "mtext" or (element.tag != "mn" and len(text) > 1 and text.isalpha())
        return rf"\text{{{text}}}" if is_word and text.strip() else text
    parts = [
        _from_mathml(child) for child in element.iter() if not (child.tag or "").startswith("annotation")
    ]
    layout = _LAYOUTS.get(element.tag or "", "")
    if layout and len(parts) == layout.count("{}"):
        return layout.format(*parts)
    if element.tag == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    return " " if element.tag == "mspace" else "".join(parts)
