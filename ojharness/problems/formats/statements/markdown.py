"""Markdown into the tree: CommonMark with tables, footnotes, and mathematics between dollar signs."""

import re
from html import unescape
from typing import Any
from urllib.parse import unquote

from ojharness.problems.formats.statements.files import PIXELS_IN_LINE
from ojharness.problems.formats.statements.headings import part_named
from ojharness.problems.formats.statements.markdown_source import prepared
from ojharness.problems.formats.statements.tree import DocNode, Document, Kind, code_node, text_node

_KINDS: dict[str, Kind] = {
    "em": "emph",
    "strong": "strong",
    "s": "strike",
    "bullet_list": "bullets",
    "list_item": "item",
    "blockquote": "quote",
    "hardbreak": "break",
    "hr": "rule",
    "tr": "row",
}
_LISTINGS = ("fence", "code_block")
_PRODUCT = re.compile(r"(?<=[0-9A-Za-z)\]])\*(?=[0-9A-Za-z(])")
_SAMPLE_MARKS: dict[str, Kind] = {"{{nextsample}}": "next_sample", "{{remainingsamples}}": "other_samples"}
# The tags that Markdown has no syntax for. Any other is text, as in `vector<int>`.
_TAG = re.compile(
    r"(?is)<br\s*/?>|<(?P<style>sub|sup)>(?P<inside>[^<>]*)</(?P=style)>|<img\s(?P<attributes>[^<>]*)>"
)
# An element whose content is HTML too, or a tag that only changes the look of what follows.
_ELEMENT = re.compile(
    r"(?is)<(var|code|tt|kbd|su[bp]|math|span(?= class=.tex-))\b[^<>]*>.{0,2000}?</\1>"
    r"|</?(?:[biup]|em|strong|span|font|nobr|div|center|small|big)(?:\s+\w+=[^<>]*)?>|<a\s+href[^<>]*>|</a>"
)
_SAMPLE_FENCE = re.compile(r"(?i)(input|output) ?\d+")
_FORMULA = re.compile(r"(?s)\$\$(?P<display>.+?)\$\$|\$(?P<math>(?:\\text\{[^{}]*\}|\\.|[^\\$])++)\$")


def read_markdown(text: str, *, has_title: bool = True, has_html: bool = False) -> Document:
    """With `has_title`, a leading first-level heading is the title. With `has_html`, HTML is read too."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark", {"html": has_html}).enable(["table", "strikethrough"])
    parser.disable("html_inline")
    parser.use(footnote_plugin, inline=False)
    parser.inline.ruler.before("escape", "formula", _formula_rule)
    parser.inline.ruler.before("html_inline", "tag", _tag_rule)
    if has_html:
        parser.inline.ruler.before("tag", "element", _element_rule)
    parser.inline.ruler.before("emphasis", "product", _product_rule)
    code_lines = [token.map for token in parser.parse(text) if token.type in _LISTINGS and token.map]
    blocks = SyntaxTreeNode(parser.parse(prepared(text, code_lines))).children
    reader = _Reader(blocks.pop().children if blocks and blocks[-1].type == "footnote_block" else [])
    title = None
    if has_title and blocks and blocks[0].tag == "h1" and not part_named(blocks[0].children[0].content):
        title = DocNode("group", reader.nodes(blocks.pop(0).children))
    body = DocNode("group", reader.nodes(blocks))
    headings = [node for node in body.walk() if node.kind == "heading"]
    above_sections = min((heading.number for heading in headings), default=1) - 1
    for heading in headings:
        heading.number -= above_sections
    return Document(body, title)


def _formula_rule(state: Any, silent: bool) -> bool:
    """`$ n $` is a formula, and "$5 and $6" is text. The dollarmath plugin gives only one or the other."""
    match = _FORMULA.match(state.src, state.pos, state.posMax)
    if not match or not (tex := match["display"] or match["math"]).strip():
        return False
    before_digit = state.src[match.end() : match.end() + 1].isdigit()
    if match["math"] and (tex[0].isspace() != tex[-1].isspace() or before_digit):
        return False
    if not silent:
        state.push(match.lastgroup, "", 0).content = tex.strip()
    state.pos = match.end()
    return True


def _product_rule(state: Any, silent: bool) -> bool:
    """The stars of `2*n*m` open no emphasis, though one may close it, as in `the *n*th`."""
    from markdown_it.rules_inline import emphasis

    if not (_PRODUCT.match(state.src, state.pos) and emphasis.tokenize(state, silent)):
        return False
    state.delimiters[-1].open = False
    return True


def _tag_rule(state: Any, silent: bool) -> bool:
    if not (match := _TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("tag", "", 0).meta = match.groupdict()
    state.pos = match.end()
    return True


def _element_rule(state: Any, silent: bool) -> bool:
    if not (match := _ELEMENT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _tag(style: str | None, inside: str, attributes: str | None) -> DocNode:
    if style:
        return DocNode("sub" if style.lower() == "sub" else "sup", [text_node(unescape(inside))])
    if attributes is None:
        return DocNode("break")
    pairs = re.findall(r"""(\w+)\s*=\s*("[^"]*"|'[^']*'|\S+)""", attributes)
    values = {name.lower(): unescape(value.strip("\"'")) for name, value in pairs}
    size = re.match(r"([0-9]{1,5})(%?)", values.get("width", ""))
    width = int(size[1]) / (100 if size[2] else PIXELS_IN_LINE) if size else 0
    return DocNode("image", text=values.get("alt", ""), target=unquote(values.get("src", "")), width=width)


class _Reader:
    """Turns markdown-it's nodes into ours, and puts each footnote where it is first referred to."""

    def __init__(self, footnotes: list[Any]) -> None:
        self._footnotes = {note.meta["id"]: note.children for note in footnotes}

    def nodes(self, sources: list[Any]) -> list[DocNode]:
        return [node for source in sources for node in self._read(source)]

    def _read(self, source: Any) -> list[DocNode]:
        inside = self.nodes(source.children)
        match source.type:
            case "text" | "softbreak":
                return [text_node(source.content if source.type == "text" else "\n")]
            case "code_inline":
                return [code_node(source.content)]
            case "fence" if source.info.strip() == "math":
                return [DocNode("paragraph", [DocNode("display", text=source.content.strip())])]
            case "fence" if half := _SAMPLE_FENCE.match(source.info.strip()):  # As Hydro marks a sample.
                label = DocNode("paragraph", [text_node(f"Sample {half[0].capitalize()}")])
                return [label, DocNode("listing", text=source.content)]
            case "html_block" | "html_inline":
                from ojharness.problems.formats.statements.html import html_nodes

                return html_nodes(source.content)
            case "fence" | "code_block":
                return [DocNode("listing", text=source.content)]
            case "math" | "display":
                return [DocNode(source.type, text=source.content)]
            case "tag":
                return [_tag(**source.meta)]
            case "paragraph":
                return [_paragraph(inside)]
            case "heading":
                return [DocNode("heading", inside, number=int(source.tag[1]))]
            case "ordered_list":
                return [DocNode("numbers", inside, number=int(source.attrs.get("start", 1)))]
            case "link":
                return [DocNode("link", inside, target=source.attrs["href"])]
            case "image":
                description = DocNode("group", inside).plain_text
                return [DocNode("image", text=description, target=unquote(source.attrs["src"]))]
            case "table":
                return [DocNode("table", inside)]
            case "th" | "td":
                align = source.attrs.get("style", "").removeprefix("text-align:")
                return [DocNode("cell", inside, align=align, is_header=source.type == "th")]
            case "footnote_ref":
                if (note := self._footnotes.pop(source.meta["id"], None)) is None:
                    return [DocNode("sup", [text_node(str(source.meta["id"] + 1))])]
                return [DocNode("footnote", self.nodes(note))]
            case kind if kind in _KINDS:
                return [DocNode(_KINDS[kind], inside)]
        return inside


def _paragraph(inside: list[DocNode]) -> DocNode:
    paragraph = DocNode("paragraph", inside)
    visible = [node for node in inside if node.kind != "text" or node.text.strip()]
    if visible and all(node.kind == "image" for node in visible):
        return DocNode("center", [paragraph])
    if len(visible) == 1 and visible[0].kind == "text" and visible[0].text in _SAMPLE_MARKS:
        return DocNode(_SAMPLE_MARKS[visible[0].text])
    return paragraph
