"""Putting a given number or word into a case, or something near it."""

from collections.abc import Sequence
from functools import partial
from random import Random

from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.editor import Editor, set_cell
from ojharness.contract.edit.mutate.edits import edited
from ojharness.contract.language.domains.domain import Domain, Ranged
from ojharness.contract.language.domains.strings import Strings
from ojharness.contract.language.inventory import Inventory
from ojharness.contract.language.tree import Case, Contract

Literal = int | str

_SMALL_NUMBER = 4  # Any search soon tries those up to here,
_SMALL_ALPHABET = 4  # and each letter of so few.
_LARGEST_SIZE = 3000  # A larger input is no quick try.


def placings(contract: Contract, literals: Sequence[Literal]) -> list[tuple[str, Literal]]:
    """Each literal with each name that could hold it. A number is also offered as a word, and negated."""
    domains = {node.name: node.domain for node in Inventory(contract.body).values}
    sizes = sizes_of(contract).names
    return [
        (name, form)
        for literal in literals
        for form in ((literal, -literal, str(literal)) if isinstance(literal, int) else (literal,))
        for name, domain in domains.items()
        if _may_hold(domain, form, is_size=name in sizes)
    ]


def _may_hold(domain: Domain, literal: Literal, *, is_size: bool) -> bool:
    if isinstance(domain, Strings):
        if not isinstance(literal, str) or (len(literal) == 1 and len(domain.alphabet) <= _SMALL_ALPHABET):
            return False
        return set(literal) <= set(domain.alphabet) and len(literal) <= domain.reach[1]
    if not (isinstance(domain, Ranged) and isinstance(literal, int)) or (is_size and literal > _LARGEST_SIZE):
        return False
    low, high = domain.reach
    return abs(literal) > _SMALL_NUMBER and low - 1 <= literal <= high + 1


def neighbour_of(literal: Literal, other: Literal, rng: Random) -> Literal:
    """Something that a careless test for the literal would take for it, or miss."""
    if isinstance(literal, int):
        return rng.choice((literal - 1, literal + 1) * 3 + (2 * literal, literal * rng.randint(2, 9)))
    joined = literal + (other if isinstance(other, str) else literal)
    return rng.choice((literal[:-1], literal[1:], literal[:1] + literal, literal[::-1], joined)) or literal


def with_literal(
    contract: Contract, cases: Sequence[Case], rng: Random, name: str, literal: Literal
) -> list[Case]:
    """Put a literal at one or a few of the places of a name, in a random case."""
    plant = _plant_word if isinstance(literal, str) else _plant_number
    return edited(contract, cases, rng.randrange(len(cases)), rng, partial(plant, name=name, literal=literal))


def _how_many(places: int, rng: Random) -> int:
    return min(rng.choice((1, 1, 1, 2, 3)), places)


def _plant_number(editor: Editor, name: str, literal: Literal) -> None:
    cells = [cell for cell in editor.cells if cell.name == name and cell.char is None and cell.domain.bounds]
    for cell in editor.rng.sample(cells, _how_many(len(cells), editor.rng)):
        set_cell(cell, cell.domain.to_steps(literal))


def _plant_word(editor: Editor, name: str, literal: Literal) -> None:
    """As a whole word, as a piece that is put in, or over some of a word's characters."""
    rng, piece = editor.rng, str(literal)
    starts = [cell for cell in editor.cells if cell.name == name and cell.char == 0]
    for cell in rng.sample(starts, _how_many(len(starts), rng)):
        old = cell.holder[cell.key]
        at = rng.choice((0, len(old), rng.randint(0, len(old))))
        over = min(at, max(len(old) - len(piece), 0))
        inserted, overwritten = old[:at] + piece + old[at:], old[:over] + piece + old[over + len(piece) :]
        cell.holder[cell.key] = word = rng.choice((piece, piece, inserted, overwritten))
        longest = cell.domain.length and cell.domain.length[1].name
        for size in (one for one in editor.cells if one.name == longest and one.char is None):
            if len(starts) == 1 or len(word) > size.steps:
                set_cell(size, len(word))
