"""The arguments that a package gives its validators, the default output validator among them."""

from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.errors import did_you_mean
from ojharness.model import Comparison, Tolerance

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = ("float_absolute_tolerance", "float_relative_tolerance", "float_tolerance")


def default_comparison(words: list[Node], *, last_wins: bool = True) -> Comparison:
    """The default output validator under these flags."""
    switches: set[str] = set()
    bounds: dict[str, float] = {}
    remaining = iter(words)
    for word in remaining:
        if word.text() in _SWITCHES:
            switches.add(word.text())
            continue
        if word.text() not in _TOLERANCES:
            hint = did_you_mean(word.text(), _SWITCHES + _TOLERANCES)
            raise word.error(f"the default output validator has no flag '{word.text()}'{hint}")
        if (value := next(remaining, None)) is None:
            raise word.error(f"{word.text()} needs a number after it")
        for kind in ("absolute", "relative"):
            if kind in word.text() or word.text() == "float_tolerance":
                if kind in bounds and not last_wins:
                    raise word.error(f"the {kind} tolerance is given twice")
                bounds[kind] = value.number(least=0)
    return Comparison(
        "spaces" if "space_change_sensitive" in switches else "tokens",
        ignore_case="case_sensitive" not in switches,
        tolerance=Tolerance(bounds.get("absolute"), bounds.get("relative")) if bounds else None,
    )


def words_of(node: Node | None) -> list[Node]:
    """Arguments, given as a list or as one string."""
    if node is None or isinstance(node.value, list):
        return node.items() if node else []
    return [replace(node, value=word) for word in node.text().split()]


def by_validator(node: Node | None) -> dict[str, list[Node]]:
    """Arguments by the name of the validator that gets them, where "" stands for all."""
    if node is None or not (isinstance(node.value, dict) or _is_list_of_maps(node)):
        return {"": words_of(node)}
    named = {}
    for fields in (item.fields() for item in node.one_or_more()):
        if "name" in fields and fields.keys() <= {"name", "flags"} and isinstance(fields["name"].value, str):
            named[fields["name"].text()] = words_of(fields.get("flags"))
        else:
            named |= {name: words_of(words) for name, words in fields.items()}
    return named


def _is_list_of_maps(node: Node) -> bool:
    return isinstance(node.value, list) and any(isinstance(item.value, dict) for item in node.value)
