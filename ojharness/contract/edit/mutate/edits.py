"""Small random changes to the cases of a file."""

from collections.abc import Sequence
from random import Random

from ojharness.contract.edit.mutate.editor import USUAL, Editor, Mutator, set_cell
from ojharness.contract.edit.shrink.rebuild import rebuild, rebuild_under
from ojharness.contract.language.tree import Case, Contract

_REPEAT_CASE_CHANCE = 0.15  # How often an edit of a file of several cases repeats one of them.


def mutated(
    contract: Contract, cases: Sequence[Case], rng: Random, edits: int, mutators: Sequence[Mutator] = USUAL
) -> list[Case]:
    """Apply `edits` random mutators, each to a random case.

    In the result, lists follow their counts and values their bounds, but a rule may be broken.
    """
    cases = list(cases)
    for _ in range(edits if cases else 0):
        index = rng.randrange(len(cases))
        if contract.multi_case and rng.random() < _REPEAT_CASE_CHANCE and len(cases) != contract.max_cases:
            cases.insert(rng.randint(0, len(cases)), cases[index])
            continue
        cases = edited(contract, cases, index, rng, lambda editor: rng.choice(mutators)(editor))
    return cases


def with_value(contract: Contract, cases: Sequence[Case], rng: Random, name: str, steps: int) -> list[Case]:
    """Set one random value of a name to `steps`, and make whatever depends on it fit."""

    def set_value(editor: Editor) -> None:
        if cells := [cell for cell in editor.cells if cell.name == name and cell.char is None]:
            set_cell(rng.choice(cells), steps)

    return edited(contract, cases, rng.randrange(len(cases)), rng, set_value)


def edited(
    contract: Contract, cases: Sequence[Case], index: int, rng: Random, mutator: Mutator, name: str = ""
) -> list[Case]:
    """Apply one mutator to the case at `index`, and make whatever depends on the change fit."""
    editor = Editor(contract, cases[index], rng, name)
    if editor.cells:
        mutator(editor)
    return _with_case(contract, list(cases), index, editor.case)


def _with_case(contract: Contract, cases: list[Case], index: int, changed: Case) -> list[Case]:
    """Put an edited case at `index`, if it can be rebuilt. Cases that cannot follow its header are lost."""
    case = rebuild(contract, changed)
    if case is None:
        return cases
    header = contract.header_of(case)
    if not header:
        return [*cases[:index], case, *cases[index + 1 :]]
    rebuilt = [rebuild_under(contract, header, other) for other in cases]
    rebuilt[index] = case
    return [old | new for old, new in zip(cases, rebuilt, strict=True) if new is not None]
