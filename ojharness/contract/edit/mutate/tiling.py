"""A case made of copies of a smaller one, side by side.

Such a case keeps many promises that no contract states: its graph is several like the first, and its figures
lie apart if they did before.
"""

from collections.abc import Iterator
from typing import Any

from ojharness.contract.analysis.places import lists_in
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.editor import Editor
from ojharness.contract.edit.shrink.order import Cell
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Array, Repeat

_MOST_CELLS = 300_000


def tile(editor: Editor, column: int | None = None, *, renames: bool = False) -> None:
    """Repeat each list of a case. In each copy the indices move on, and so do the numbers of one `column`.

    If it `renames`, each copy's words get an ending of their own.
    """
    case, sizes = editor.case, sizes_of(editor.contract)
    lists = list(lists_in(editor.contract.body, case))
    growing = {name for node in lists for name in node.extent.names}
    # An index points into the first size that bounds it.
    bounds = {name: min(limits) for name, limits in sizes.indexed.items() if min(limits) in case}
    growing |= set(bounds.values())
    counts = [
        cell for cell in editor.cells if cell.name in growing and cell.holder is case and cell.steps > 0
    ]
    most = min((cell.domain.widest_steps[1] // cell.steps for cell in counts), default=_MOST_CELLS)
    most = min(most, _MOST_CELLS // len(editor.cells))
    pitches = {name: case[size] for name, size in bounds.items()}
    moved = {name for node in lists for name in _column_of(node, column)} - pitches.keys() - sizes.names
    numbers = [cell for cell in editor.cells if cell.holder is not case and isinstance(cell.domain, Integers)]
    if cells := [cell for cell in numbers if cell.name in moved]:
        others = [cell for cell in numbers if cell.name not in moved]
        pitch, room = _make_room(cells, others if editor.rng.random() < 0.7 else [])
        most, pitches = min(most, room), pitches | dict.fromkeys(moved, pitch)
    if most < 2:
        return
    copies = editor.rng.choice(
        (most, editor.rng.randint(2, most), max(round(most ** editor.rng.random()), 2))
    )
    letters = _letters_of(editor.cells) if renames else ""
    pitches |= {cell.name: 0 for cell in editor.cells if cell.char == 0}
    for node in lists:
        rows, case[node.name] = case[node.name], []
        for copy in range(copies):
            ending = _ending(letters, copy)
            case[node.name] += [_moved(row, node.single, pitches, copy, ending) for row in rows]
    for cell in counts:
        case[cell.name] *= copies


def _column_of(node: Array | Repeat, column: int | None) -> Iterator[str]:
    """The name of the integers at this place in a list's rows, if there is one."""
    values = [node] if isinstance(node, Array) else Inventory(node.body).values
    if column is not None:
        yield from (one.name for one in values[column : column + 1] if isinstance(one.domain, Integers))


def _make_room(cells: list[Cell], others: list[Cell]) -> tuple[int, int]:
    """Move some numbers down to their lower bound. Returns how far apart their copies lie, and how many fit.

    The `others` may be radii or widths, so the gap grows with those.
    """
    least, most = min(cell.steps for cell in cells), max(cell.steps for cell in cells)
    pitch = most - least + 1 + 2 * max((abs(cell.steps) for cell in others), default=0)
    low = max(cell.domain.widest_steps[0] for cell in cells)
    high = min(cell.domain.widest_steps[1] for cell in cells)
    for cell in cells:
        cell.holder[cell.key] += low - least
    return pitch, (high - low - (most - least)) // pitch + 1


def _letters_of(cells: list[Cell]) -> str:
    """The letters that every word may hold. None, unless there are words, and several such letters."""
    domains = {id(cell.domain): cell.domain for cell in cells if cell.char == 0}.values()
    alphabets = [set(domain.alphabet) for domain in domains if isinstance(domain, Strings)]
    shared = sorted(filter(str.isalnum, set.intersection(*alphabets))) if alphabets else []
    return "".join(shared) if len(shared) > 1 else ""


def _ending(letters: str, copy: int) -> str:
    """The number of a copy, written with these letters for digits. The first has none."""
    ending = ""
    while letters and copy:
        copy, digit = divmod(copy, len(letters))
        ending += letters[digit]
    return ending


def _moved(value: Any, name: str | None, pitches: dict[str, int], copy: int, ending: str) -> Any:
    if isinstance(value, dict):
        return {key: _moved(one, key, pitches, copy, ending) for key, one in value.items()}
    if isinstance(value, list):
        return [_moved(one, name, pitches, copy, ending) for one in value]
    if isinstance(value, str):
        return value + ending if name in pitches else value
    return value + copy * pitches[name] if name in pitches else value
