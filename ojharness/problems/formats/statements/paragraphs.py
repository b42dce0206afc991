"""Sorting LaTeX's run of letters, formulas and blocks into paragraphs."""

import re
from collections.abc import Callable
from itertools import groupby

from ojharness.problems.formats.statements.tree import BLOCKS, DocNode, Style, text_node


def as_blocks(nodes: list[DocNode]) -> list[DocNode]:
    """Each run of inline nodes becomes a paragraph. An empty paragraph only marked where one ends."""
    blocks: list[DocNode] = []
    for are_blocks, run in _runs(nodes, lambda node: node.kind in BLOCKS):
        blocks += run if are_blocks else [DocNode("paragraph", _trimmed(run))]
    return [block for block in blocks if block.kind != "paragraph" or block.children]


def _trimmed(nodes: list[DocNode]) -> list[DocNode]:
    """With letters joined into runs of text, and no space or line break at either end."""
    solid = [index for index, node in enumerate(nodes) if node.kind != "break" and node != text_node(" ")]
    return _joined(nodes[solid[0] : solid[-1] + 1]) if solid else []


def _joined(nodes: list[DocNode]) -> list[DocNode]:
    joined: list[DocNode] = []
    for is_text, run in _runs(nodes, lambda node: node.kind == "text" and not node.target):
        joined += [text_node(re.sub("  +", " ", "".join(node.text for node in run)))] if is_text else run
    return joined


def as_inline(nodes: list[DocNode]) -> list[DocNode]:
    """For a place that cannot hold paragraphs."""
    pieces = [block.children if block.kind == "paragraph" else [block] for block in as_blocks(nodes)]
    return [node for piece in pieces for node in (text_node(" "), *piece)][1:]


def in_cell(nodes: list[DocNode]) -> list[DocNode]:
    blocks = as_blocks(nodes)
    while len(blocks) == 1 and blocks[0].kind in ("paragraph", "center"):
        blocks = blocks[0].children
    return blocks


def in_style(style: Style, nodes: list[DocNode]) -> list[DocNode]:
    """A style may run over several blocks, and then holds within each."""
    styled: list[DocNode] = []
    for are_blocks, run in _runs(nodes, lambda node: node.kind in (*BLOCKS, "item", "row", "cell")):
        if are_blocks:
            for block in run:
                block.children = in_style(style, block.children)
        styled += [DocNode(style, _joined(run))] if not are_blocks and _trimmed(run) else run
    return styled


def _runs(nodes: list[DocNode], test: Callable[[DocNode], bool]) -> list[tuple[bool, list[DocNode]]]:
    return [(passes, [*run]) for passes, run in groupby(nodes, test)]
