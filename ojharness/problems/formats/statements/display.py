"""A `Prose` as a tree and as text, for showing a statement that has no source of its own to show."""

import re
from itertools import groupby

from ojharness.model import Passage, Prose
from ojharness.problems.formats.statements.headings import word_for
from ojharness.problems.formats.statements.tree import DocNode, Document, code_node, heading_node, text_node

_MARKED = re.compile(r"(?<!\\)\$((?:\\.|[^\\$])+)\$|`([^`]+)`")


def prose_document(prose: Prose) -> Document:
    blocks: list[DocNode] = []
    for part, passages in groupby(prose.passages, lambda passage: passage.part):
        if blocks or part != "story":
            blocks.append(heading_node("Statement" if part == "story" else word_for(part, "en")))
        for are_items, run in groupby(passages, lambda passage: passage.kind == "item"):
            nodes = list(map(_block, run))
            blocks += (
                [DocNode("bullets", [DocNode("item", [node]) for node in nodes])] if are_items else nodes
            )
    return Document(DocNode("group", blocks))


def prose_text(prose: Prose) -> str:
    return "\n\n".join(passage.text for passage in prose.passages) + "\n"


def _block(passage: Passage) -> DocNode:
    text = passage.text
    if passage.kind == "block":
        return DocNode("listing", text=re.sub(r"(?<!\\)\$|\\(?=\$)", "", text) + "\n")
    nodes, done = [], 0
    for match in _MARKED.finditer(text):
        nodes.append(text_node(text[done : match.start()].replace(r"\$", "$")))
        nodes.append(DocNode("math", text=match[1]) if match[1] else code_node(match[2].replace(r"\$", "$")))
        done = match.end()
    return DocNode("paragraph", [*nodes, text_node(text[done:].replace(r"\$", "$"))])
