"""Linked lists and binary trees as LeetCode writes them in JSON. A copy of this file lies beside the driver.

A linked list is the list of its values. A tree is listed level by level, with null for a missing child.
"""

TYPE_CHECKING = False  # Importing `typing` takes longer than most tests do.
if TYPE_CHECKING:
    from typing import Any


class ListNode:
    """A node of a singly linked list."""

    def __init__(self, val: "Any" = 0, next: "ListNode | None" = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    """A node of a binary tree."""

    def __init__(
        self, val: "Any" = 0, left: "TreeNode | None" = None, right: "TreeNode | None" = None
    ) -> None:
        self.val, self.left, self.right = val, left, right


class Converter:
    """Converts the values of one call, each by the text of its type, such as `List[Optional[ListNode]]`."""

    def __init__(self, module: object) -> None:
        """The submission's own classes are used, if it has any."""
        self._list_node = getattr(module, "ListNode", ListNode)
        self._tree_node = getattr(module, "TreeNode", TreeNode)
        self._tree_nodes: list[Any] = []  # Of the trees among the arguments so far.
        self._names_nodes = False  # Whether the test gives a node of a tree by its value alone.

    def argument(self, value: "Any", kind: str) -> "Any":
        """Raises ValueError if the value cannot be of that type."""
        if value is None or not _has_nodes(kind):
            return value
        if not isinstance(value, list):
            return self._node_with(value, kind)
        if inner := _item_type(kind):
            return [self.argument(item, inner) for item in value]
        return self._linked_list(value) if "ListNode" in kind else self._tree(value)

    def result(self, value: "Any", kind: str) -> "Any":
        """None stands for an empty list or tree. A node is given by its value, if the test does so too."""
        if not _has_nodes(kind):
            return value
        if inner := _item_type(kind):
            return [self.result(item, inner) for item in value] if isinstance(value, list) else value
        if self._names_nodes:
            return getattr(value, "val", value)
        return [] if value is None else value

    def _node_with(self, value: object, kind: str) -> "Any":
        for node in self._tree_nodes if "TreeNode" in kind else ():
            if node.val == value:
                self._names_nodes = True
                return node
        raise ValueError(f"a linked list or a tree is written as a list, and not as {value!r:.40}")

    def _linked_list(self, values: "list[Any]") -> "Any":
        head = None
        for value in reversed(values):
            node = self._list_node(value)
            node.next, head = head, node
        return head

    def _tree(self, values: "list[Any]") -> "Any":
        places = [None if value is None else self._tree_node(value) for value in values]
        nodes = [node for node in places if node is not None]
        children = iter(places[1:])
        for node in nodes:
            node.left, node.right = next(children, None), next(children, None)
        self._tree_nodes += nodes
        return places[0] if places else None


def as_list(value: "Any") -> "list[Any] | None":
    """The list that stands for a node and all below it, or None for any other value."""
    classes = {kind.__name__ for kind in type(value).__mro__}
    if classes.isdisjoint(("ListNode", "TreeNode")):
        return None
    links = ("next",) if "ListNode" in classes else ("left", "right")
    places, seen = [value], set()
    for node in places:
        if node is None:
            continue
        if not all(hasattr(node, name) for name in ("val", *links)):
            raise ValueError(f"a node is linked to an object of type {type(node).__name__}")
        seen.add(id(node))
        # Trees may share a subtree, so only one that outgrows its nodes by far has a cycle.
        if len(places) > (len(seen) if "ListNode" in classes else 100_000 + 4 * len(seen)):
            raise ValueError("its nodes form a cycle")
        places += [getattr(node, link) for link in links]
    while places[-1] is None:
        places.pop()
    return [None if node is None else node.val for node in places]


def _has_nodes(kind: str) -> bool:
    return "ListNode" in kind or "TreeNode" in kind


def _item_type(kind: str) -> str:
    """What follows the first `List[` or the like, if the type is that of a list."""
    for opening in ("List[", "list[", "Sequence[", "Iterable["):
        if opening in kind:
            return kind.replace(opening, "", 1)
    return ""
