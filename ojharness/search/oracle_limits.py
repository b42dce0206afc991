"""Which inputs are too much for the oracle, as learned from those on which it ran out of time or memory."""

from typing import NamedTuple

from ojharness.base.text import count_of
from ojharness.search.candidate import ENDLESS, Observation, Origin
from ojharness.search.tuning import TUNING

_SAMPLED_BYTES = 4096


class Extent(NamedTuple):
    """How large an input is, in terms that need no contract."""

    tokens: int  # In a case, on average.
    width: int  # Of the longest token near its start: a number's digits, or a word's letters.
    cases: int

    @classmethod
    def of(cls, seen: Observation) -> "Extent":
        width = max(map(len, seen.data[:_SAMPLED_BYTES].split()), default=0)
        return cls(_tokens_per_case(seen), width, seen.cases)


def _tokens_per_case(seen: Observation) -> int:
    return (seen.data.count(b" ") + seen.data.count(b"\n")) // seen.cases


class _Limit(NamedTuple):
    """The inputs that are at least so large in every respect."""

    least: Extent
    words: str
    most_tokens: int = ENDLESS

    def covers(self, extent: Extent) -> bool:
        tokens, width, cases = self.least
        return tokens <= extent.tokens <= self.most_tokens and extent.width >= width and extent.cases >= cases


def fewer_cases(cases: int, least: int) -> int:
    """How many to try after a file of `cases` was too much. Two come before one: they show a state leak."""
    return max(cases // TUNING.fewer_cases, min(2, cases - 1), least)


class OracleLimits:
    """One model for all sources. Its limits only ever tighten."""

    def __init__(self) -> None:
        self._limits: list[_Limit] = []
        self._most_tokens_answered = self._answers = 0
        self._first_crash = ""
        self.timeouts = 0

    @property
    def is_broken(self) -> bool:
        """Whether the oracle gives up so often that no size can be to blame."""
        unexplained = self.timeouts - len(self._limits)
        return unexplained >= TUNING.most_timeouts and unexplained > self._answers

    def rule_out(self, seen: Observation) -> bool:
        """Whether the oracle should not be asked about this input."""
        if not self._limits:
            return False
        extent = Extent.of(seen)
        return any(limit.covers(extent) for limit in self._limits)

    def learn(self, origin: Origin, seen: Observation) -> None:
        if seen.overwhelmed_oracle:
            self.timeouts += 1
            if limit := self._limit_at(Extent.of(seen), origin):
                self._limits.append(limit)
        elif seen.answer is not None:
            self._answers += 1
            self._most_tokens_answered = max(self._most_tokens_answered, _tokens_per_case(seen))
        elif seen.was_judged and seen.reason and not self._first_crash:
            self._first_crash = f"the first for an input of {len(seen.data):,} bytes: {seen.reason}"

    def notes(self, oracle: str) -> list[str]:
        notes = [f"some outputs went unchecked, {self._first_crash}"] if self._first_crash else []
        tightest = [
            limit.words
            for index, limit in enumerate(self._limits)
            if not any(later.covers(limit.least) for later in self._limits[index + 1 :])
        ]
        if tightest:
            notes.append(f"{oracle} is too slow {'; and '.join(dict.fromkeys(tightest))}")
        elif self.timeouts:
            notes.append(f"{oracle} is too slow for {count_of(self.timeouts, 'file')}, which went unchecked")
        return notes

    def _limit_at(self, extent: Extent, origin: Origin) -> _Limit | None:
        """Blame the number of cases, the values or the length, in that order."""
        tokens, width, cases = extent
        if cases > origin.least_cases:  # Fewer cases lose no kind of case.
            least = extent._replace(cases=fewer_cases(cases, origin.least_cases) + 1)
            return _Limit(least, "on some full files, so those got fewer cases")
        if origin.is_listed or not (self._answers or origin.is_guess):
            return None  # It may be slow on everything, which must come to light.
        is_longest = tokens > self._most_tokens_answered > 0
        unchecked = "so no output was checked there"
        if width >= TUNING.wide_token and (tokens <= TUNING.few_tokens or not is_longest):
            return _Limit(Extent(tokens, width, 1), f"on values of {width} characters, {unchecked}")
        if is_longest:
            # Lengths just below would each cost another timeout.
            least_tokens = max(tokens * 3 // 4, self._most_tokens_answered + 1)
            return _Limit(
                Extent(least_tokens, 0, 1), f"on cases of {least_tokens:,} values or more, {unchecked}"
            )
        return _Limit(Extent(tokens, width, 1), f"on some cases of {tokens:,} values, {unchecked}", tokens)
