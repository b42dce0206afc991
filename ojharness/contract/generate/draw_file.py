"""One random file: its cases, each drawn again under other caps until it is legal."""

import itertools
from collections.abc import Iterator
from random import Random

from msgspec import Struct

from ojharness.base.text import clip
from ojharness.contract.generate.draw_case import CaseDrawers
from ojharness.contract.io.writer import write
from ojharness.contract.language.expressions import Env, evaluator
from ojharness.contract.language.faults import InputError, InputFault
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.tree import Case, Check, Contract, Field, Line, Total
from ojharness.contract.mend.sites import share_name

FILE_BUDGET = 20_000  # Values after which a file gets no more cases, unless their number is given.
MAX_VALUES = 5_000_000

MAX_TRIES = 10_000
_MAX_WORK = 500_000  # Values drawn in vain for one case.
_MAX_WORK_FOR_A_CHECK = 8_000_000  # A check may pass a fair share of the draws, however large they are.
_TRIES_FOR_A_CHECK = 40
_TRIES_AT_FULL_SIZE = 4
# A repair that keeps failing costs far more than a draw. So after this many attempts at one case, only one
# in each period is repaired. The period is a prime, so that it meets every step of a round of caps.
_TRIES_WITH_REPAIRS, _REPAIR_PERIOD = 160, 61
_CHECK_SAID = "the check said: "
_CHECK_ADVICE = (
    "state the promise under `rules` if one fits, since those are met by construction "
    "(balanced, convex, count, sum, a[1] == 0 and more), or write a generator for this problem"
)


# Each file that is begun takes a number, which shows whether a problem's own function uses the generator.
file_numbers = itertools.count()


class Policy(Struct, frozen=True):
    """All that a caller decides about how a file is drawn."""

    size: int | None = None  # The cap on counts and lengths.
    magnitude: int | None = None  # The cap on the distance of other values from their simplest.
    check: Check | None = None
    needed: int = 1  # The fewest cases.
    count_is_pinned: bool = False  # Whether the header's counter says how many cases are needed.
    stops_at_limits: bool = False  # Whether a value that breaks a limit is always put right on it.


def most_cases(contract: Contract, header: Env) -> int | None:
    counter = contract.frame.counter
    return max(evaluator(counter.domain.bounds[1])(header), 0) if counter else contract.max_cases


def shares_of(contract: Contract, case: Case) -> list[int]:
    return [int(evaluator(total.term)(case)) for total in contract.frame.totals]


class FileDrawer:
    """The cases of one random file so far, and what they leave of its totals and its budget."""

    def __init__(self, drawers: CaseDrawers, rng: Random, policy: Policy) -> None:
        self.contract, self.draw_header, self.draw_case, least_shares = drawers
        next(file_numbers)
        self.rng, self.policy = rng, policy
        self.totals = self.contract.frame.totals
        self.size = policy.size  # It rises if no case is that small.
        self.needed, self.most = policy.needed, self.contract.max_cases  # The header may narrow these.
        self.header: Case = {}
        self.cases: list[Case] = []
        self.left = [total.limit for total in self.totals]
        self.reserves = least_shares  # What is kept for each case to come.
        self.spent = 0
        self.wasted = 0  # It counts against the budget, or a tight contract would make a file slow.

    @property
    def tries_a_header(self) -> bool:
        """Whether the header is drawn with the next case, which must then keep to a fair share of totals."""
        return bool(self.contract.header) and not self.cases

    def has_room(self) -> bool:
        typical = self.spent // len(self.cases)
        return self.spent + self.wasted + typical <= FILE_BUDGET and all(
            left >= total.term.least for left, total in zip(self.left, self.totals, strict=True)
        )

    def cap_later_cases(self, size: int) -> None:
        self.size = size

    def finished(self) -> list[Case]:
        """The cases, with their number in the header if that holds it."""
        if counter := self.contract.frame.counter:
            for case in self.cases:
                case[counter.name] = len(self.cases)
        return self.cases

    def add_needed_cases(self, tries: int) -> str | None:
        while len(self.cases) < self.needed:
            if cause := self.add_case(self.needed - len(self.cases), tries):
                return cause
        return None

    def add_case(self, to_go: int, tries: int) -> str | None:
        """Append a case and leave room for `to_go - 1` more, or say why that failed."""
        draw, work, cause = self.new_draw(to_go), 0, ""
        causes: dict[str, int] = {}  # How often each has failed an attempt.
        # The header is drawn again with each attempt at the first case, since some headers allow no case.
        opening = self.new_draw(to_go) if self.tries_a_header else None
        for attempt, (size, magnitude, last_resort) in enumerate(self.caps(), 1):
            draw.size, draw.magnitude, draw.spent = size, magnitude, 0
            draw.may_repair = attempt <= _TRIES_WITH_REPAIRS or attempt % _REPAIR_PERIOD == 0
            try:
                if opening:
                    opening.size, opening.magnitude = size, magnitude
                    self.replace_header(opening)
                    to_go = self.needed
                    self.allot(draw, to_go)
                case = self.header.copy()
                self.draw_case(draw, case, self.header.copy())
                shares = shares_of(self.contract, case) if self.totals else []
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
                    if shares:
                        self.left = [left - share for left, share in zip(self.left, shares, strict=True)]
                    return None
            work += draw.spent + (opening.spent if opening else 0)
            causes[cause] = causes.get(cause, 0) + 1
            if attempt >= tries or self.is_hopeless(attempt, work, draw.spent, last_resort, causes):
                break
        return self.failure(attempt, cause, causes)

    def failure(self, attempts: int, last: str, causes: dict[str, int]) -> str:
        """The message for a case that was given up."""
        usual = max(causes, key=causes.__getitem__)
        which, cause = "the last", last
        if usual != last and 2 * causes[usual] > attempts:
            which, cause = "most", usual
        advice = f"; {_CHECK_ADVICE}" if cause.startswith(_CHECK_SAID) else ""
        if advice and self.contract.check:
            advice = f" ({self.contract.check.text()}){advice}"
        return f"gave up after {attempts:,} tries; {which} failed because {clip(cause, 200)}{advice}"

    def is_hopeless(
        self, attempt: int, work: int, last_work: int, last_resort: bool, causes: dict[str, int]
    ) -> bool:
        if any(cause.startswith(_CHECK_SAID) for cause in causes):
            is_spent = work > _MAX_WORK and attempt >= _TRIES_FOR_A_CHECK
            return (is_spent and last_resort) or work > _MAX_WORK_FOR_A_CHECK
        if last_resort:
            return work > _MAX_WORK
        is_pinned_large = last_work * attempt >= 0.9 * work > _MAX_WORK  # Lower caps change nothing.
        return attempt > 2 * _TRIES_AT_FULL_SIZE and is_pinned_large

    def new_draw(self, to_go: int) -> DrawState:
        draw = DrawState(self.rng, 0, stops_at_limits=self.policy.stops_at_limits)
        self.allot(draw, to_go)
        return draw

    def allot(self, draw: DrawState, to_go: int) -> None:
        """Give a case its share of the file's values and totals."""
        draw.room = max((MAX_VALUES - self.spent) // to_go, 1000)
        if not self.totals:
            return
        for total, share, left in zip(self.totals, self.allowance(to_go), self.left, strict=True):
            # Nothing says how little of a sum the other cases can do with, so it gets no more than they do.
            draw.shares[share_name(total.term)] = min(share, left // to_go)
            if total.term.name or total.term.term[0] == "len":
                draw.caps[total.term.names[0]] = share

    def replace_header(self, draw: DrawState) -> None:
        """Draw a new header. It is left out of the budget, or a long one would leave room for no case."""
        self.header, draw.spent, draw.room = {}, 0, MAX_VALUES
        self.draw_header(draw, self.header, {})
        if not (counter := self.contract.frame.counter):
            return
        self.most = most_cases(self.contract, self.header)
        if self.policy.count_is_pinned:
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
        """Why a case that keeps its own rules cannot join the file; empty if it can."""
        if shares and (total := self.overdrawn_total(shares, to_go)):
            return f"the total of {total.term.text} would pass {total.limit:,}"
        if self.contract.frame.closing and self.looks_closing(case):
            return "it began with the closing line"
        if self.policy.check and (cause := self.policy.check(case)) is not None:
            return f"{_CHECK_SAID}{cause}"
        return ""

    def overdrawn_total(self, shares: list[int], to_go: int) -> Total | None:
        """A total of which these shares leave too little for the cases to come."""
        reserves = shares if self.tries_a_header else self.reserves
        for total, share, left, reserve in zip(self.totals, shares, self.left, reserves, strict=True):
            if share > (left - reserve * (to_go - 1)) or share * to_go > 2 * left > 0:
                return total
        return None

    def looks_closing(self, case: Case) -> bool:
        """Whether a reader would take the case's first line for the end of the file."""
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
        size, magnitude = self.size, self.policy.magnitude
        yield from [(size, magnitude, False)] * _TRIES_AT_FULL_SIZE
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
            if size is not None and attempts > (MAX_TRIES // 4 if self.policy.check else 120):
                # The later cases of the file start from here, or each would climb again.
                self.size = ceiling = min(
                    ceiling + ceiling // 4 + 1, max(self.contract.largest_size, size, MAX_VALUES // 2)
                )
