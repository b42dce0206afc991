"""The syntax tree of C or C++ source. Parsing runs nothing, and gives a tree for any text."""

import tree_sitter_cpp
from tree_sitter import Language, Parser
from tree_sitter import Node as Node


def parse_cpp(source: bytes) -> Node:
    return Parser(Language(tree_sitter_cpp.language())).parse(source).root_node


def source_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def operands_of(node: Node | None) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if child.type != "comment"] if node else []
