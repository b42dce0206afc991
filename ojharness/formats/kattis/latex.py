"""A Markdown statement as the LaTeX that legacy Kattis packages require."""

import re
from typing import Any

_SPECIAL = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_ENVIRONMENTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote"}
_COMMANDS = {"em": "emph", "strong": "textbf"}


def statement_in_latex(title: str, markdown: str) -> str:
    """The title replaces a leading heading. Mathematics between dollar signs passes through."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    formulas: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        if match[0].startswith("`"):
            return match[0]
        formulas.append(match[0])
        return f"\ue000{len(formulas) - 1}\ue001"

    markdown = re.sub(r"(?s)(`+).*?\1|\$\$.+?\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$", set_aside, markdown)
    blocks = SyntaxTreeNode(
        MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)
    ).children
    body = "".join(map(_render, blocks[1:] if blocks and blocks[0].tag == "h1" else blocks))
    body = re.sub("\ue000([0-9]+)\ue001", lambda match: formulas[int(match[1])], body)
    return f"\\problemname{{{_escape(title)}}}\n\n{body}".rstrip() + "\n"


def _escape(text: str) -> str:
    return "".join(_SPECIAL.get(char, char) for char in text)


def _render(node: Any) -> str:
    inside = "".join(map(_render, node.children))
    match node.type:
        case "text":
            return _escape(node.content)
        case "code_inline":
            return f"\\texttt{{{_escape(node.content)}}}"
        case "fence" | "code_block":
            return f"\\begin{{verbatim}}\n{node.content}\\end{{verbatim}}\n\n"
        case "softbreak" | "hardbreak":
            return "\n" if node.type == "softbreak" else "\\\\\n"
        case "paragraph":
            return inside + ("\n" if node.hidden else "\n\n")
        case "heading":
            return f"\\{'sub' * (node.tag > 'h2')}section*{{{inside}}}\n\n"
        case "list_item":
            return f"\\item{{}} {inside}"
        case "table":
            return (
                f"\\begin{{tabular}}{{{'l' * len(node.children[0].children[0].children)}}}\n"
                f"{inside}\\end{{tabular}}\n\n"
            )
        case "thead":
            return f"{inside}\\hline\n"
        case "tr":
            return " & ".join(map(_render, node.children)) + " \\\\\n"
        case kind if kind in _ENVIRONMENTS:
            return f"\\begin{{{_ENVIRONMENTS[kind]}}}\n{inside}\\end{{{_ENVIRONMENTS[kind]}}}\n\n"
        case kind if kind in _COMMANDS:
            return f"\\{_COMMANDS[kind]}{{{inside}}}"
    return inside
