"""Random legal files for any contract."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from random import Random
from types import MappingProxyType

from ojharness.base.text import count_of
from ojharness.contract.generate.draw_case import case_drawers
from ojharness.contract.generate.draw_file import (
    MAX_TRIES,
    MAX_VALUES,
    FileDrawer,
    Policy,
    most_cases,
    shares_of,
)
from ojharness.contract.io.reader import require_layout
from ojharness.contract.io.writer import case_writer, foreign_key, write, write_header
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.tree import Case, Check, Contract
from ojharness.errors import UsageError

_TRIES_UNDER_A_TOTAL = 30
_NO_PINS: Mapping[str, str] = MappingProxyType({})


@remembering_lists()
def generate(
    contract: Contract,
    rng: Random,
    *,
    size: int | None = None,
    magnitude: int | None = None,
    cases: int | None = None,
    pins: Mapping[str, str] = _NO_PINS,
    check: Check | None = None,
    tries: int = MAX_TRIES,
) -> list[Case]:
    """The cases of one file.

    `size` caps counts and lengths, and `magnitude` the distance of other values from their simplest. Both
    give way where no legal case is found under them. Without `cases` the file fills up to FILE_BUDGET.
    `tries` is the most attempts for one case. A pin on the header's counter stands in for `cases`.
    """
    require_layout(contract)
    if cases is not None:
        require_room_for(contract, cases)
    needed = max(contract.min_cases, 1) if cases is None else cases
    if needed > MAX_VALUES:
        raise UsageError(f"cannot generate {needed:,} cases: the limit is {MAX_VALUES:,} values in a file")
    counter = contract.frame.counter
    count_is_pinned = cases is None and counter is not None and counter.name in pins
    policy = Policy(size, magnitude, check, needed, count_is_pinned)
    file = FileDrawer(case_drawers(contract, tuple(pins.items())), rng, policy)
    if cause := file.add_needed_cases(tries):
        pinned = " with " + " ".join(map("=".join, pins.items())) if pins else ""
        raise UsageError(f"cannot generate a legal case{pinned}: {cause}")
    # A total that is nearly spent is the usual reason why a further case fails, and no retry cures that.
    further_tries = min(_TRIES_UNDER_A_TOTAL, tries) if contract.frame.totals and not check else tries
    while cases is None and len(file.cases) != file.most and file.has_room():
        if file.add_case(1, further_tries):
            break
    return file.finished()


def require_room_for(contract: Contract, cases: int) -> None:
    least, most = contract.min_cases, contract.max_cases
    if cases < least or (most is not None and cases > most):
        allowed = f"at least {least}" if most is None else str(most) if least == most else f"{least}..{most}"
        raise UsageError(f"cannot generate {count_of(cases, 'case')}: a file holds {allowed}")


def fit(contract: Contract, cases: Sequence[Case]) -> int:
    """How many of the leading cases fit in one file."""
    cases = cases[: contract.max_cases]
    header = write_header(contract, cases[:1], []) if cases else {}
    shared = contract.header_of(header)
    if header:
        cases = cases[: most_cases(contract, header)]
        cases = list(takewhile(lambda case: not foreign_key(contract, header, cases[0], case), cases))
    left = [total.limit for total in contract.frame.totals]
    for index, case in enumerate(cases if left else ()):
        try:
            shares = shares_of(contract, shared | case if shared else case)
        except (KeyError, TypeError, InputFault):  # A count may have been left for the writer to fill in.
            write(contract, [shared | case if shared else case])
            env = header.copy()
            case_writer(contract)(case, env, [])
            shares = shares_of(contract, env)
        left = [room - share for room, share in zip(left, shares, strict=True)]
        if min(left) < 0:
            return index
    return len(cases)
