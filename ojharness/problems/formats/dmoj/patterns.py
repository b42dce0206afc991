"""The tests that regular expressions find among the names in an archive."""

import re
from collections.abc import Sequence
from functools import partial

from ojharness.base.bounded import OverLimit, call_bounded
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.model import MIB
from ojharness.problems.formats.accounting import Fields, report_ignored

KEYS = ("input_format", "output_format", "case_points")

# The format's default: a number for the test, which may follow one for its batch.
_NUMBERS = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$"
_SIDES = {"in": "input_format", "out": "output_format"}
_MOST_S, _MOST_BYTES = 5.0, 256 * MIB

_Id = int | str
_Place = tuple[_Id | None, _Id]  # The batch, if there is one, and the test.


def matched_cases(names: Sequence[str], fields: Fields, here: Node, diagnostics: Diagnostics) -> list[Node]:
    """The items of `test_cases`, as if they had been written out at the place of `here`."""
    files: dict[_Place, dict[str, object]] = {}
    left = dict.fromkeys(names)
    for side, key in _SIDES.items():
        node = fields.get(key, here)
        pattern = node.text() if key in fields else rf"^(?=.*?\.{side}|{side}){_NUMBERS}"
        try:
            places = call_bounded(partial(_places, pattern, names, node), _MOST_S, _MOST_BYTES)
        except OverLimit as error:
            raise node.error(f"matching {key} against the archive's names: {error}") from None
        for name, place in places.items():
            if (other := files.setdefault(place, {}).setdefault(side, name)) != name:
                raise node.error(f"{key} takes {other} and {name} for the same test")
            left.pop(name, None)
    if not files:
        raise here.error("no file in the archive is named like a test; list the tests in `test_cases`")
    if left:
        others = f" and {len(left) - 1} more" if len(left) > 1 else ""
        report_ignored(diagnostics, next(iter(left)) + others, "input_format and output_format do not match")
    _require_pairs(files, here)
    items = _in_order(files)
    if points := fields.get("case_points"):
        if len(points.items()) < len(items):
            raise points.error(
                f"there are {len(items)} tests and batches, but points for {len(points.items())}"
            )
        items = [item | {"points": worth} for item, worth in zip(items, points.items(), strict=False)]
    return [_as_node(item, here) for item in items]


def _places(pattern: str, names: Sequence[str], node: Node) -> dict[str, _Place]:
    try:
        compiled = re.compile(pattern, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise node.error(f"not a regular expression: {error}") from None
    places = {}
    for match in filter(None, map(compiled.match, names)):
        batch, case = (match.groupdict().get(group) for group in ("batch", "case"))
        if case is None:
            raise node.error(f"it matches {match.string} without a group called `case`")
        places[match.string] = None if batch is None else _as_id(batch), _as_id(case)
    return places


def _as_id(text: str) -> _Id:
    return int(text) if text.isdecimal() else text


def _require_pairs(files: dict[_Place, dict[str, object]], here: Node) -> None:
    """Tests may all lack their answers, as an interactor's do. Where only some do, a file is missing."""
    sides = {side for pair in files.values() for side in pair}
    for pair in (pair for pair in files.values() if pair.keys() != sides):
        [(side, name)] = pair.items()
        raise here.error(f"{name} in the archive has no {'answer' if side == 'in' else 'input'}")


def _in_order(files: dict[_Place, dict[str, object]]) -> list[dict[str, object]]:
    """A test outside any batch is sorted among the batches by its own number. Words come before numbers."""

    def rank(id: _Id) -> tuple[bool, _Id]:
        return isinstance(id, int), id

    batches: dict[_Id, list[dict[str, object]]] = {}
    for batch, case in sorted(files, key=lambda place: rank(place[1])):
        batches.setdefault(case if batch is None else batch, []).append(files[batch, case])
    named = {batch for batch, _ in files}
    return [{"batched": batches[id]} if id in named else batches[id][0] for id in sorted(batches, key=rank)]


def _as_node(value: object, here: Node) -> Node:
    if isinstance(value, Node):
        return value
    place = here.file, here.line, here.column
    if isinstance(value, dict):
        return Node({key: (_as_node(key, here), _as_node(one, here)) for key, one in value.items()}, *place)
    return Node([_as_node(one, here) for one in value] if isinstance(value, list) else str(value), *place)
