"""What the judge has to tell the user besides a result: errors, warnings and notes.

Code that has something to say takes a `Diagnostics` and adds to it. A message is for people alone. Code that
must tell one diagnostic from another looks at its severity or its `Code`, so any message can be reworded.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ojharness.errors import JudgeFault, UsageError

# An error fails `verify`, and a warning points at a likely slip. Other commands show each as a note.
Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")  # The gravest first.

_MOST_ALIKE = 5


class Code(Enum):
    """The kinds of diagnostic that some code looks for. All others need none."""

    JUDGE_FAULT = auto()  # The judge or the problem's own code failed, which is exit code 3.
    NEEDS_BUILD = auto()  # It holds only until `judge build` has run.
    NO_LIMITS = auto()  # A package states no limits. It holds only until flags do.
    OWN_LIMITS = auto()  # The limits that single tests have. Flags may change them.
    PROGRAM_NOT_EXPORTED = auto()  # A solution or a grader that an exported package lacks.
    SAMPLE_LEFT_OUT = auto()  # A sample of a statement that could not be read for certain.
    TEST_PASSED_OVER = auto()  # A stored test that a search could not judge. The first stands for all.
    UNUSED = auto()  # A key or file of a package that no verdict depends on. The message is its name.


class Diagnostic(Struct, frozen=True):
    """One thing to tell the user."""

    severity: Severity
    message: str
    code: Code | None = None


class Diagnostics:
    """Diagnostics in the order that they were added, each one once."""

    def __init__(self, initial: Iterable[Diagnostic] = ()) -> None:
        self._all = dict.fromkeys(initial)

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(list(self._all))  # Another thread of a runner may add one meanwhile.

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._all.update(dict.fromkeys(diagnostics))

    def note(self, *messages: str, code: Code | None = None) -> None:
        self.extend(Diagnostic("note", message, code) for message in messages)

    def warning(self, *messages: str, code: Code | None = None) -> None:
        self.extend(Diagnostic("warning", message, code) for message in messages)

    def error(self, *messages: str, code: Code | None = None) -> None:
        self.extend(Diagnostic("error", message, code) for message in messages)

    def first_few(self, severity: Severity, messages: Sequence[str], most: int = _MOST_ALIKE) -> None:
        """Adds the first few of many like messages, with a count of the rest."""
        shown = list(messages[:most])
        if len(messages) > most:
            shown[-1] += f" (and {len(messages) - most:,} more like it)"
        self.extend(Diagnostic(severity, message) for message in shown)

    @contextlib.contextmanager
    def catching(self) -> Iterator[None]:
        """Adds what the block raises as an error, so that one failed check does not stop the others."""
        try:
            yield
        except JudgeFault as fault:
            self.error(str(fault), code=Code.JUDGE_FAULT)
        except UsageError as error:
            self.error(str(error))

    def messages(self, code: Code | None = None) -> list[str]:
        """The distinct messages, as a result lists them: all, or those with `code`."""
        return list(dict.fromkeys(one.message for one in self if code is None or one.code is code))

    def without(self, code: Code) -> "Diagnostics":
        return Diagnostics(one for one in self if one.code is not code)

    def reworded(self, change: Callable[[str], str]) -> "Diagnostics":
        """A copy with each message changed, and its severity and code kept."""
        return Diagnostics(replace(one, message=change(one.message)) for one in self)

    def about(self, subject: str) -> "Diagnostics":
        """A copy in which each message begins with the name of what it is about."""
        return self.reworded(lambda message: f"{subject}: {message}")
