"""What `verify` has found so far."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal

from ojharness.errors import JudgeFault, UsageError
from ojharness.results import Finding

_MOST_ALIKE = 5


class Findings:
    """The errors, warnings and notes that `verify` gathers about one problem."""

    def __init__(self) -> None:
        self.found: list[Finding] = []
        self.judge_error = False

    def error(self, message: str) -> None:
        self.each("error", [message])

    def warning(self, message: str) -> None:
        self.each("warning", [message])

    def fault(self, fault: JudgeFault) -> None:
        self.judge_error = True
        self.error(str(fault))

    def each(self, level: Literal["error", "warning"], messages: Sequence[str]) -> None:
        """The first few of one kind, and a count of the rest."""
        shown = list(messages[:_MOST_ALIKE])
        if len(messages) > _MOST_ALIKE:
            shown[-1] += f" (and {len(messages) - _MOST_ALIKE:,} more like it)"
        self.found += [
            one for message in shown if (one := Finding(level=level, message=message)) not in self.found
        ]

    @contextlib.contextmanager
    def catching(self) -> Iterator[None]:
        """One check that cannot be made does not stop the others."""
        try:
            yield
        except JudgeFault as fault:
            self.fault(fault)
        except UsageError as error:
            self.error(str(error))
