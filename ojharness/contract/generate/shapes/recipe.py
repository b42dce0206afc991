"""Which shape each part of a file is to have, and how users write that as pins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from msgspec import Struct

from ojharness.contract.generate.shapes.graphs import without_labelling
from ojharness.contract.generate.shapes.subjects import Kind, Subject, subjects_of
from ojharness.contract.language.faults import quote
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Contract
from ojharness.errors import UsageError, did_you_mean

_PIN = "shape"


class Recipe(Struct, frozen=True):
    """A shape for some subjects. The other sizes are as large as can be, and the other values random."""

    shapes: tuple[tuple[str, str], ...] = ()
    size: int | None = None  # The most for any count or length.
    room: int | None = None  # The most values in the file.
    scaled: frozenset[str] = frozenset()  # The names that get only a `share` of their range.
    share: float = 1.0

    def __str__(self) -> str:
        return " ".join(f"{name}.{_PIN}={shape}" for name, shape in self.shapes)


def is_shape_pin(contract: Contract, name: str) -> bool:
    """A contract may have a value that is called `shape`."""
    return name.endswith(f".{_PIN}") or (
        name == _PIN and all(node.name != _PIN for node in Inventory(contract.body).values)
    )


def pinned_shapes(contract: Contract, pins: Mapping[str, str]) -> dict[str, str]:
    """For each subject that `shape=path,hub` or `a.shape=increasing` speaks of, its shape."""
    shapes: dict[str, str] = {}
    for pin in sorted((name for name in pins if is_shape_pin(contract, name)), key=lambda name: name != _PIN):
        problem = f"cannot pin {quote(f'{pin}={pins[pin]}')}"
        meant = _subjects_named(contract, pin.removesuffix(_PIN).removesuffix("."), problem)
        is_one = any(pins[pin] in one.shapes for one in meant)  # A tag may hold a comma.
        for word in [pins[pin]] if is_one else pins[pin].split(","):
            shape = "-".join(word.lower().replace("_", " ").split())
            shapes |= _shapes_for_word(meant, word.strip(), shape, problem)
    return shapes


def _subjects_named(contract: Contract, name: str, problem: str) -> list[Subject]:
    subjects = subjects_of(contract)
    meant = [
        one
        for one in subjects
        if one.name == name or (one.kind is not Kind.SIZE and name in ("", *one.lists))
    ]
    if meant:
        return sorted(meant, key=lambda one: one.name != name)
    inventory = Inventory(contract.body)
    if not name or name in [node.name for node in (*inventory.values, *inventory.lists)]:
        raise UsageError(f"{problem}: {name or 'this input'} has no shape of its own")
    raise UsageError(f"{problem}: unknown name{did_you_mean(name, [one.name for one in subjects])}")


def _shapes_for_word(meant: list[Subject], word: str, shape: str, problem: str) -> dict[str, str]:
    """A single value takes a shape only where no list does."""
    shape = word if any(word in one.shapes for one in meant) else shape  # A tag keeps its case.
    takers = [one for one in meant if shape in one.shapes]
    if not takers:
        known = _listed(shape for one in meant for shape in one.shapes)
        hint = did_you_mean(shape, [shape for one in meant for shape in one.shapes])
        raise UsageError(
            f"{problem}: there is no such shape here{hint}{'' if hint else '; there are ' + known}"
        )
    return {one.name: shape for one in [one for one in takers if one.kind is not Kind.VALUE] or takers}


def _listed(shapes: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(map(without_labelling, shapes)))
