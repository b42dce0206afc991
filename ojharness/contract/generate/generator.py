"""Random legal files for any contract."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from random import Random
from types import MappingProxyType

from ojharness.base.text import clip, count_of
from ojharness.contract.compile.tightening.for_drawing import forms_to_draw
from ojharness.contract.generate.draw_case import case_drawers
from ojharness.contract.generate.draw_list import DrawPart
from ojharness.contract.io.reader import require_layout
from ojharness.contract.io.writer import case_writer, foreign_key, write, write_header
from ojharness.contract.language.domains.multiples import Multiples
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.faults import InputError, InputFault
from ojharness.contract.language.list_memory import remembering_lists
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Case, Check, Contract, Field, Line, Total
from ojharness.contract.mend.implied import narrowed_values
from ojharness.contract.mend.sites import is_mended_at_once, share_name, sites_of
from ojharness.errors import UsageError

FILE_BUDGET = 20_000  # Values after which a file gets no more cases, unless their number is given.
MAX_VALUES = 5_000_000

_MAX_TRIES = 10_000
_MAX_WORK = 500_000  # Values drawn in vain for one case.
_MAX_WORK_FOR_A_CHECK = 8_000_000  # A check may pass a fair share of the draws, however large they are.
_TRIES_FOR_A_CHECK = 40
_TRIES_AT_FULL_SIZE = 4
_TRIES_WITH_MENDING = 80  # Each costs far more than a plain draw, and is far likelier to succeed.
_CHECK_SAID = "the check said: "
_CHECK_ADVICE = (
    "state the promise under `rules` if one fits, since those are met by construction "
    "(balanced, convex, count, sum, a[1] == 0 and more), or write a generator for this problem"
)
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
    tries: int = _MAX_TRIES,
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
    counter, cause = contract.frame.counter, None
    for form, plants in _ways_to_draw(contract, check):
        try:
            drawers = case_drawers(form, tuple(pins.items()))
        except UsageError:
            if cause is None:
                raise
            continue  # A pin lies outside the tightened bounds.
        file = FileDrawer(form, drawers, rng, size, magnitude, check)
        file.needed, file.plants_all_counts = needed, plants
        file.count_is_pinned = cases is None and counter is not None and counter.name in pins
        if not (failure := file.add_needed_cases(tries)):
            break
        cause = cause if cause and form is not contract else failure  # It is told in the spec's own terms.
    else:
        pinned = "".join(f" {name}={text}" for name, text in pins.items())
        raise UsageError(f"cannot generate a legal case{pinned and ' with' + pinned}: {cause}")
    while cases is None and len(file.cases) != file.most and file.has_room():
        # A total that is nearly spent is the usual reason for a failure here, and no retry cures that.
        if file.add_case(1, min(30, tries) if contract.frame.totals and not check else tries):
            break
    if counter:
        for case in file.cases:
            case[counter.name] = len(file.cases)
    return file.cases


def _ways_to_draw(contract: Contract, check: Check | None) -> Iterator[tuple[Contract, bool]]:
    """Each form of the contract, and whether its conditions are met by construction.

    Chance comes first where it always has: the files that it gives are a stored format.
    """
    for form in forms_to_draw(contract, divides_products=True):
        is_at_once = form.is_narrowed or form.constructs_first or is_mended_at_once(form)
        if not is_at_once:
            yield form, False
        if is_at_once or check or sites_of(form):
            yield form, True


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
        cases = cases[: _most_cases(contract, header)]
        cases = list(takewhile(lambda case: not foreign_key(contract, header, cases[0], case), cases))
    left = [total.limit for total in contract.frame.totals]
    for index, case in enumerate(cases if left else ()):
        try:
            shares = _shares(contract, shared | case if shared else case)
        except (KeyError, TypeError, InputFault):  # A count may have been left for the writer to fill in.
            write(contract, [shared | case if shared else case])
            env = header.copy()
            case_writer(contract)(case, env, [])
            shares = _shares(contract, env)
        left = [room - share for room, share in zip(left, shares, strict=True)]
        if min(left) < 0:
            return index
    return len(cases)


def _most_cases(contract: Contract, header: Env) -> int | None:
    counter = contract.frame.counter
    return max(evaluator(counter.domain.bounds[1])(header), 0) if counter else contract.max_cases


def _shares(contract: Contract, case: Case) -> list[int]:
    return [int(evaluator(total.term)(case)) for total in contract.frame.totals]


def _least_share(contract: Contract, total: Total) -> int:
    if not (narrowed := narrowed_values(contract).get(total.term.name or "")):
        return total.term.least
    domain = narrowed.domain
    return domain.rounded_up(domain.low.least) if isinstance(domain, Multiples) else domain.low.least


class FileDrawer:
    """The cases of one random file so far, and what they leave of its totals and its budget."""

    def __init__(
        self,
        contract: Contract,
        drawers: tuple[DrawPart, DrawPart],
        rng: Random,
        size: int | None,
        magnitude: int | None,
        check: Check | None,
    ) -> None:
        self.contract = contract
        self.totals = contract.frame.totals
        self.draw_header, self.draw_case = drawers
        self.rng = rng
        self.size = size
        self.magnitude = magnitude
        self.check = check
        self.plants_all_counts = self.meets_limits = False
        self.needed, self.most = 1, contract.max_cases  # The header may narrow these.
        self.count_is_pinned = False
        self.header: Case = {}
        self.cases: list[Case] = []
        self.left = [total.limit for total in self.totals]
        self.reserves = [total.term.least for total in self.totals]  # What is kept for each case to come.
        self.spent = 0
        self.wasted = 0  # It counts against the budget, or a tight contract would make a file slow.

    @property
    def tries_a_header(self) -> bool:
        """The first case must then keep to a fair share of each total, to show that the others can."""
        return bool(self.contract.header) and not self.cases

    def has_room(self) -> bool:
        typical = self.spent // len(self.cases)
        return self.spent + self.wasted + typical <= FILE_BUDGET and all(
            left >= total.term.least for left, total in zip(self.left, self.totals, strict=True)
        )

    def add_needed_cases(self, tries: int) -> str | None:
        while len(self.cases) < self.needed:
            if cause := self.add_case(self.needed - len(self.cases), tries):
                return cause
        return None

    def add_case(self, to_go: int, tries: int) -> str | None:
        """Append a case and leave room for `to_go - 1` more, or say why that failed."""
        if self.plants_all_counts and not self.cases:
            self.reserves = [_least_share(self.contract, total) for total in self.totals]
        draw, work, cause = self.new_draw(to_go), 0, ""
        causes: Counter[str] = Counter()
        # The header is drawn again with each attempt at the first case, since some headers allow no case.
        opening = self.new_draw(to_go) if self.tries_a_header else None
        for attempt, (draw.size, draw.magnitude, last_resort) in enumerate(self.caps(), 1):
            draw.spent = 0
            try:
                if opening:
                    opening.size, opening.magnitude = draw.size, draw.magnitude
                    self.replace_header(opening)
                    to_go = self.needed
                    self.allot(draw, to_go)
                case = self.header.copy()
                self.draw_case(draw, case, self.header.copy())
                shares = _shares(self.contract, case) if self.totals else []
            except DeadEnd as dead_end:
                cause = str(dead_end)
                self.wasted += draw.spent + 1
            except InputFault as fault:
                cause = fault.message
            else:
                if not (cause := self.objection(case, shares, to_go)):
                    self.cases.append(case)
                    self.reserves = shares if opening else self.reserves
                    self.spent += draw.spent + len(case) - len(self.header) + 1
                    self.left = [left - share for left, share in zip(self.left, shares, strict=True)]
                    return None
            work += draw.spent + (opening.spent if opening else 0)
            causes[cause] += 1
            if attempt >= tries or self.is_hopeless(attempt, work, draw.spent, last_resort, causes):
                break
        usual, times = causes.most_common(1)[0]
        which, cause = ("most", usual) if usual != cause and 2 * times > attempt else ("the last", cause)
        advice = f"; {_CHECK_ADVICE}" if cause.startswith(_CHECK_SAID) else ""
        if advice and self.contract.check:
            advice = f" ({self.contract.check.text()}){advice}"
        return f"gave up after {attempt:,} tries; {which} failed because {clip(cause, 200)}{advice}"

    def is_hopeless(
        self, attempt: int, work: int, last_work: int, last_resort: bool, causes: Counter[str]
    ) -> bool:
        if not self.plants_all_counts:
            return work > _MAX_WORK and last_resort
        if any(cause.startswith(_CHECK_SAID) for cause in causes):
            is_spent = work > _MAX_WORK and attempt >= _TRIES_FOR_A_CHECK
            return (is_spent and last_resort) or work > _MAX_WORK_FOR_A_CHECK
        if last_resort:
            return work > _MAX_WORK or attempt >= _TRIES_WITH_MENDING * (1 if self.size is None else 4)
        is_pinned_large = last_work * attempt >= 0.9 * work > _MAX_WORK  # Lower caps change nothing.
        return attempt > 2 * _TRIES_AT_FULL_SIZE and is_pinned_large

    def new_draw(self, to_go: int) -> DrawState:
        draw = DrawState(self.rng, 0)
        draw.plants_all_counts, draw.meets_limits = self.plants_all_counts, self.meets_limits
        draw.meets_any_option = self.contract.constructs_first
        self.allot(draw, to_go)
        return draw

    def allot(self, draw: DrawState, to_go: int) -> None:
        """Give a case its share of the file's values and totals."""
        draw.room = max((MAX_VALUES - self.spent) // to_go, 1000)
        allowed = self.allowance(to_go) if self.totals else []
        for total, share, left in zip(self.totals, allowed, self.left, strict=True):
            # Nothing says how little of a sum the other cases can do with, so it gets no more than they do.
            draw.shares[share_name(total.term)] = min(share, left // to_go)
            if total.term.name or total.term.term[0] == "len":
                draw.caps[total.term.names[0]] = share

    def replace_header(self, draw: DrawState) -> None:
        """It is left out of the budget, or a long one would leave room for no more cases."""
        self.header, draw.spent, draw.room = {}, 0, MAX_VALUES
        self.draw_header(draw, self.header, {})
        if not (counter := self.contract.frame.counter):
            return
        self.most = _most_cases(self.contract, self.header)
        if self.count_is_pinned:
            self.most = self.header[counter.name]
            self.needed = max(self.header[counter.name], 1)
        if self.needed > min(self.most or 0, MAX_VALUES):
            raise DeadEnd(f"{counter.name} cannot be {self.needed:,}")

    def allowance(self, to_go: int) -> list[int]:
        """Of each total, twice a fair share at most, and never what the remaining cases need."""
        if self.tries_a_header:
            return [left // to_go for left in self.left]
        return [
            min(left - reserve * (to_go - 1), max(2 * left // to_go, reserve))
            for left, reserve in zip(self.left, self.reserves, strict=True)
        ]

    def objection(self, case: Case, shares: list[int], to_go: int) -> str:
        reserves = shares if self.tries_a_header else self.reserves
        for total, share, left, reserve in zip(self.totals, shares, self.left, reserves, strict=True):
            if share > (left - reserve * (to_go - 1)) or share * to_go > 2 * left > 0:
                return f"the total of {total.term.text} would pass {total.limit:,}"
        if self.contract.frame.closing and self.looks_closing(case):
            return "it began with the closing line"
        if self.check and (cause := self.check(case)) is not None:
            return f"{_CHECK_SAID}{cause}"
        return ""

    def looks_closing(self, case: Case) -> bool:
        first, closing = self.contract.own_lines[0], self.contract.frame.closing
        lead = first.parts[0] if isinstance(first, Line) and not self.contract.frame.label else None
        if isinstance(lead, Field) and not closing.startswith(lead.domain.spell(case[lead.name], "")[:1]):
            return False
        try:
            write(self.contract, [case])
        except InputError:
            return True
        return False

    def caps(self) -> Iterator[tuple[int | None, int | None, bool]]:
        """The size and the magnitude for each attempt, and whether it is the smallest of its round.

        A case may fail for being too large or too small. So each round steps down from the ceiling, and the
        ceiling rises once many attempts have failed.
        """
        size, magnitude = self.size, self.magnitude
        yield from [(size, magnitude, False)] * (_TRIES_AT_FULL_SIZE if self.plants_all_counts else 1)
        ceiling, attempts = max(self.contract.largest_size, 1) if size is None else size, 0
        while True:
            cap = ceiling
            while True:
                attempts += 1
                if magnitude is not None and attempts > 8:
                    magnitude = 2 * magnitude + 1 if attempts < 100 else None
                yield (None if size is None and cap == ceiling else cap), magnitude, cap <= 1
                if cap <= 1:
                    break
                cap = cap * 2 // 3 if cap < 10**7 else 10**6
            if size is not None and attempts > (_MAX_TRIES // 4 if self.check else 120):
                # The later cases of the file start from here, or each would climb again.
                self.size = ceiling = min(
                    ceiling + ceiling // 4 + 1, max(self.contract.largest_size, size, MAX_VALUES // 2)
                )
