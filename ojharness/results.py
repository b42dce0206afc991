"""What the commands return. Each command's JSON is one of these records, field for field."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import Struct

from ojharness.model import Verdict

FORMAT = 1
READABLE_BYTES = 200  # A counterexample of no more is taken in at a glance.
SHOWN_LINES, SHOWN_BYTES = 45, 3000  # A longer counterexample is not shown whole, and is kept in a file.


# Who says that an input is legal.
Voucher = Literal["contract", "validator", "statement", "generator", "guessed"]
GUESSES: tuple[Voucher, ...] = ("guessed", "statement")  # What only these vouch for may be illegal.
ClassLayout = Literal["canvas", "moodle", "blackboard", "github", "plain"]
Goal = Literal["max", "min"]  # Which scores are the better ones.
WorkStatus = Literal["graded", "missing", "no program", "unreadable"]


def is_too_long_to_show(data: bytes) -> bool:
    return len(data) > SHOWN_BYTES or data.count(b"\n") > SHOWN_LINES


class Record(Struct, frozen=True, kw_only=True):
    """The base of all results. They are built by keyword only, so a release can add a field anywhere."""


class TestResult(Record, frozen=True, kw_only=True):
    """One submission on one test."""

    name: str
    verdict: Verdict
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_bytes: int = 0
    message: str = ""
    score: float | None = None
    reused: bool = False
    stderr: str = ""  # Only under `--debug`.


class DiffRow(Record, frozen=True, kw_only=True):
    """A line of each side with its line break, or None past the end. Long lines are cut, with `…`."""

    expected_line: int | None
    expected: str | None
    got_line: int | None
    got: str | None
    differs: bool


class Diff(Record, frozen=True, kw_only=True):
    """The lines around the first difference between an answer and an output."""

    rows: list[DiffRow]
    expected_lines: int
    got_lines: int


class Location(Record, frozen=True, kw_only=True):
    """A line of a program, and what is wrong there."""

    path: str
    line: int
    message: str
    code: str = ""  # The line's text.


class Failure(Record, frozen=True, kw_only=True):
    """The evidence against a program: one test's first wrong case, or a counterexample."""

    verdict: Verdict
    test: str | None = None
    case: int | None = None  # From 1, where cases can be told apart.
    cases: int | None = None
    input: str = ""
    expected: str = ""
    got: str = ""
    truncated: bool = False  # Whether one of those three was cut.
    message: str = ""
    drawings: list[str] = []  # One for each case of `input`.
    explanation: str = ""
    diagnosis: str = ""
    hint: str = ""
    stderr: str = ""
    conversation: list[str] = []
    diff: Diff | None = None
    location: Location | None = None  # Where it crashed, or did what is undefined.
    warnings: list[Location] = []  # Further such lines, and those that the compiler has doubts about.


class GroupScore(Record, frozen=True, kw_only=True):
    """What a submission scored on one group of tests."""

    name: str
    score: float
    max_score: float | None
    passed: bool
    message: str = ""


class SubmissionResult(Record, frozen=True, kw_only=True):
    """One submission on a whole suite."""

    path: str
    language: str
    verdict: Verdict
    score: float | None = None
    message: str = ""
    tests: list[TestResult] = []
    advisories: list[TestResult] = []
    failure: Failure | None = None
    hint: str = ""
    scores: list[GroupScore] = []
    time_limit_s: float = 0.0  # With the language's allowance.
    memory_limit_bytes: int = 0
    expected: str = "AC"
    as_expected: bool = True

    @property
    def cpu_s(self) -> float:
        """On its slowest test."""
        return max((test.cpu_s for test in self.tests), default=0.0)

    @property
    def memory_bytes(self) -> int:
        return max((test.memory_bytes for test in self.tests), default=0)


class TestWithOutput(TestResult, frozen=True, kw_only=True):
    """A test of a request that asks for `outputs`."""

    output: str
    truncated: bool = False  # Whether the program printed more.


class BatchResult(SubmissionResult, frozen=True, kw_only=True):
    """What a `Runner` returns for one request."""

    id: Any = None

    @property
    def error(self) -> None:
        """Only a `BadRequest` has one."""


class BadRequest(Record, frozen=True, kw_only=True):
    """A request that could not be judged, and why."""

    id: Any = None
    error: str

    @property
    def verdict(self) -> None:
        """Only a `BatchResult` has one."""


def judge_errors(result: SubmissionResult) -> list[str]:
    """The messages of its JEs. Its own verdict does not show one that follows a failure."""
    parts: list[SubmissionResult | TestResult] = [result, *result.tests]
    return [part.message for part in parts if part.verdict == Verdict.JE]


class FaultGroup(Record, frozen=True, kw_only=True):
    """Submissions that fail alike, with a small input that shows how."""

    submissions: list[str]
    counterexample: Failure | None
    legality: Voucher | None = None  # None where the input is a stored test, or a case of one.
    unread: list[str] = []  # Constraints of the statement that it may break.
    assumes: list[str] = []


class Side(Record, frozen=True, kw_only=True):
    """Submissions that agree on an output."""

    submissions: list[str]
    output: str


class Disagreement(Record, frozen=True, kw_only=True):
    """A test without an answer on which solutions differ. The largest side comes first."""

    test: str
    input: str
    sides: list[Side]
    assumes: list[str] = []  # What must be so for a shrunk input to be legal.


class Timing(Record, frozen=True, kw_only=True):
    """CPU time over the timed tests, in repeated runs."""

    path: str
    runs_s: list[float]
    median_s: float
    low_s: float  # The quartiles.
    high_s: float
    ratio: float  # To the fastest.
    clearly_slower: bool


class Standing(Record, frozen=True, kw_only=True):
    """One program's scores beside the others'."""

    path: str
    rank: int | None  # By `relative`. None if it has no score, or a run that was not judged.
    total: float | None  # None where a run without a score would flatter it.
    shared_total: float | None  # On the tests on which all have a score.
    relative: float | None  # The mean of `relatives`.
    best_on: int  # Tests, with the ties.
    failed: int
    unjudged: int  # Runs that say nothing about it, such as JE.
    scores: list[float | None]  # For each of the scoreboard's tests, like the next.
    relatives: list[float | None]  # To the best, from 0 to 1. A failed run has 0, and an unjudged one None.


class ScorePair(Record, frozen=True, kw_only=True):
    """Two programs on the tests on which both were judged. The figures are the first one's."""

    first: str
    second: str
    wins: int
    losses: int
    ties: int
    lead: float  # The mean over the tests, from -1 to 1.
    p_value: float  # Corrected for the number of pairs.
    is_clear: bool
    has_too_few: bool  # Whether they differ on so few tests that even winning them all could be chance.


class ScoreGap(Record, frozen=True, kw_only=True):
    """A test on which scores differ, with the programs that did best and worst."""

    test: str
    best: str
    worst: str
    gap: float  # From 0 to 1.
    file: str = ""  # Its input.


class Scoreboard(Record, frozen=True, kw_only=True):
    """Programs compared by the scores that a checker gave them."""

    goal: Goal
    tests: list[str]
    best: list[float | None]  # For each test.
    shared_tests: int  # How many make up a `shared_total`.
    standings: list[Standing]  # The best first.
    pairs: list[ScorePair]
    gaps: list[ScoreGap]  # The widest first, but only two failed runs come before the scores.


class Report(Record, frozen=True, kw_only=True):
    """The base of what a command returns."""

    format: int = FORMAT
    notes: list[str] = []
    write_errors: list[str] = []  # Files that were asked for and could not be written. The result stands.


class RunResult(Report, frozen=True, kw_only=True):
    """What `run` returns."""

    problem: str
    isolation: str
    submissions: list[SubmissionResult]
    checker: str
    time_limit_s: float
    memory_limit_bytes: int
    test_names: list[str]
    max_score: float | None = None

    @property
    def ok(self) -> bool:
        return all(submission.as_expected for submission in self.submissions)


class CompareResult(RunResult, frozen=True, kw_only=True):
    """What `compare` returns."""

    groups: list[FaultGroup] = []
    telling_tests: list[str] = []  # A few tests that tell apart all that the suite tells apart.
    disagreements: list[Disagreement] = []
    timings: list[Timing] = []
    timed_tests: list[str] = []
    suggested_time_limit_s: float | None = None
    time_limit_advice: str = ""
    scoreboard: Scoreboard | None = None
    seed: int | None = None  # Where the inputs were generated.

    @property
    def ok(self) -> bool:
        return not self.disagreements and all(submission.as_expected for submission in self.submissions)


class StudentResult(Record, frozen=True, kw_only=True):
    """One student's mark, and what it rests on."""

    id: str
    name: str
    late: bool = False
    score: float | None = 0.0  # None where the judge cannot tell, and the teacher must.
    passed: int = 0  # Of the tests that count.
    status: WorkStatus
    message: str = ""  # Why there is no submission.
    notes: list[str] = []  # What had to be chosen.
    submission: SubmissionResult | None = None
    feedback: str | None = None  # The page that was written.


class SharedFault(FaultGroup, frozen=True, kw_only=True):
    """A group, with the ids of its students."""

    students: list[str]


class Unmatched(Record, frozen=True, kw_only=True):
    """A file or folder of a class that is no student's."""

    path: str
    reason: str


class GradeResult(Report, frozen=True, kw_only=True):
    """What `grade` returns."""

    problem: str
    max_score: float | None
    students: list[StudentResult]
    groups: list[SharedFault] = []
    unmatched: list[Unmatched] = []
    layout: ClassLayout
    isolation: str
    checker: str
    time_limit_s: float
    memory_limit_bytes: int
    test_names: list[str]
    counted_tests: int  # All but the advisory ones.
    written: list[str] = []

    @property
    def ok(self) -> bool:
        """Whether the judge did its part. Low marks are no failure of the grading."""
        return not any(judge_errors(one.submission) for one in self.students if one.submission)


class TimeAtSize(Record, frozen=True, kw_only=True):
    """A program's CPU time on one size of an input."""

    size: int
    cpu_s: float


class Slowest(Record, frozen=True, kw_only=True):
    """The input that took longest, and how the time grows on inputs like it."""

    input: str
    cpu_s: float  # The time limit, if the program was stopped there.
    exponent: float | None  # None if the times are too short to tell.
    shape: str = ""
    grows_with: str = ""  # The names that were made to grow. A size in `times` is that of the first.
    times: list[TimeAtSize] = []
    file: str | None = None  # Where the input is kept.


class Widening(Record, frozen=True, kw_only=True):
    """The ranges of a search that were guesses, and the words to add to its command for wider ones."""

    guessed: list[str]  # Names of `searched` with a bound that nobody stated.
    sizes: list[str] = []  # Pins.
    values: list[str] = []
    cases: list[str] = []
    constraints: str = ""  # For `--constraints`, with numbers that the user is to correct.


class Lead(Record, frozen=True, kw_only=True):
    """A failure that is no counterexample, since its input is probably not legal."""

    verdict: Verdict
    input: str  # Empty if it is too long to read.
    file: str | None = None  # Where such an input is kept.
    assumes: list[str]  # Those of its assumptions that seldom hold.


class StressResult(Report, frozen=True, kw_only=True):
    """What `stress` and `shrink` return."""

    problem: str
    isolation: str
    submission: str
    seed: int | None
    files: int = 0
    cases: int = 0
    seconds: float = 0.0
    counterexample: Failure | None = None
    message: str = ""
    complete: bool = False  # Every legal input has passed, or all that a finite generator makes.
    minimal: bool = False  # Shrinking reached its fixed point.
    interrupted: bool = False
    original_bytes: int = 0  # Of the failing input before shrinking.
    situations: dict[str, int] = {}
    saved: list[str] = []
    kept: str | None = None  # A file in the cache with an input that is too long to show, or that caused JE.
    legality: Voucher = "contract"
    unread: list[str] = []  # Constraints of the statement that were not understood.
    assumes: list[str] = []  # What must be so for the counterexample to be legal, beside the stated rules.
    origin: str | None = None  # The stored test that the counterexample was cut from.
    earlier: bool = False  # Whether it comes from the counterexample of an earlier search.
    original: str | None = None  # A file with the failing input before it was shrunk on a guess.
    replayed: int = 0  # Stored tests that were run. They are not among `files`.
    discarded: int = 0
    discarded_by: dict[str, int] = {}
    distinct: int = 0
    largest_bytes: int = 0
    largest_answered_bytes: int = 0
    searched: dict[str, str] = {}  # The least and the most of each name in the inputs that were judged.
    widen: Widening | None = None  # Only where nothing was found, like the next.
    leads: list[Lead] = []
    layout: str = ""  # With the names that `assumes` and `searched` use, where we chose those.
    shape: str | None = None  # The sizes and shapes of a counterexample that is too slow or too long to show.
    slowest: Slowest | None = None

    @property
    def ok(self) -> bool:
        return self.counterexample is None and not self.interrupted


class HardenedProgram(Record, frozen=True, kw_only=True):
    """What `harden` made of one program. One that is `skipped` could not be read or judged."""

    path: str
    outcome: Literal["broken", "caught", "survived", "skipped"]
    killed_by: int | None = None  # The first of `tests` that it fails, from 0.
    message: str = ""
    verdict: Verdict | None = None  # On the stored tests, like `score`.
    score: float | None = None
    new_verdict: Verdict | None = None  # With the new tests too, like `new_score`.
    new_score: float | None = None
    tried: int = 0  # The new inputs that it passed.
    diff: str = ""  # Of a mutant.


class NewTest(Record, frozen=True, kw_only=True):
    """A test that stops programs which the stored tests accept."""

    input: str
    answer: str | None  # None if no right program could give one.
    kills: list[str]
    saved: str | None = None  # The file of its input.
    kept: str | None = None  # A file in the cache with an input that is long, or that must be checked.
    group: str = ""  # Its subtask.
    drawings: list[str] = []
    legality: Voucher = "contract"
    unread: list[str] = []
    assumes: list[str] = []


class Dispute(Record, frozen=True, kw_only=True):
    """An input on which the reference is the suspect: `programs` agree against it, or it fails by itself."""

    reference: str
    programs: list[str]
    counterexample: Failure
    kept: str | None = None


class HardenResult(Report, frozen=True, kw_only=True):
    """What `harden` returns."""

    problem: str
    isolation: str
    seed: int
    stored_tests: int
    programs: list[HardenedProgram]
    tests: list[NewTest]
    disputes: list[Dispute] = []
    max_score: float | None = None
    interrupted: bool = False

    @property
    def ok(self) -> bool:
        return self.has_judged_any and not (self.tests or self.disputes or self.interrupted)

    @property
    def has_judged_any(self) -> bool:
        return any(program.outcome != "skipped" for program in self.programs)


class Finding(Record, frozen=True, kw_only=True):
    """One thing that `verify` has to say."""

    level: Literal["error", "warning", "note"]
    message: str


class MissedMutant(Record, frozen=True, kw_only=True):
    """A wrong variant of the reference that passes the suite, with an input that it fails."""

    diff: str
    counterexample: Failure
    assumes: list[str] = []  # What must be so for its input to be legal.


class Mutants(Record, frozen=True, kw_only=True):
    """How well a suite catches small faults put into the reference."""

    total: int
    killed: int
    missed: int
    undistinguished: int
    holes: list[MissedMutant] = []


class ProblemCheck(Record, frozen=True, kw_only=True):
    """What `verify` found for one problem."""

    problem: str
    findings: list[Finding]
    mutants: Mutants | None = None
    tests: int = 0
    cases: int = 0
    situations: dict[str, int] = {}
    unreached_bounds: list[str] = []
    run: RunResult | None = None
    judge_error: bool = False
    broken: bool = False  # It did not load, or nothing could be checked.

    @property
    def ok(self) -> bool:
        return all(finding.level != "error" for finding in self.findings)


class VerifyResult(Report, frozen=True, kw_only=True):
    """What `verify` returns."""

    ok: bool
    isolation: str
    problems: list[ProblemCheck]


class FileCheck(Record, frozen=True, kw_only=True):
    """Whether one input is legal, and if not, where and why."""

    path: str
    ok: bool
    line: int | None = None
    column: int | None = None
    message: str = ""
    fixable: bool = False
    fixed: bool = False
    fits: list[str] | None = None  # The groups whose own constraints it keeps, unless it is in such a group.


class ValidateResult(Report, frozen=True, kw_only=True):
    """What `validate` returns."""

    ok: bool
    files: list[FileCheck]


class FilesWritten(Report, frozen=True, kw_only=True):
    """What a command returns that writes files, such as `build` or `export`."""

    problem: str
    folder: str
    written: list[str]
    unchanged: int = 0
    reused: int = 0  # The inputs and answers that `build` did not have to make again.
    removed: list[str] = []
    isolation: str | None = None
    seed: int | None = None


class Generated(Report, frozen=True, kw_only=True):
    """What `gen` returns for a single input."""

    problem: str
    generator: str
    seed: int
    input: str
    cases: int


class InferResult(Report, frozen=True, kw_only=True):
    """What `infer` returns."""

    problem: str
    spec: str
    files: int  # The inputs that were read whole.
    written: str | None = None
    unread: list[str] = []


class Received(Record, frozen=True, kw_only=True):
    """One problem from the browser."""

    name: str
    url: str
    folder: str
    tests: int
    new: bool  # False if that folder had it already.


class Listened(Report, frozen=True, kw_only=True):
    """What `listen` returns."""

    problems: list[Received]
    port: int
    interrupted: bool


class ProblemEntry(Record, frozen=True, kw_only=True):
    """One line of `list`."""

    id: str
    name: str = ""
    source: str = ""
    folder: str
    tests: int = 0
    solutions: int = 0
    error: str = ""  # Why it does not load.


class ProblemList(Report, frozen=True, kw_only=True):
    """What `list` returns."""

    problems: list[ProblemEntry]


class Example(Record, frozen=True, kw_only=True):
    """A sample, or one case of a file."""

    name: str
    input: str
    answer: str | None = None
    drawings: list[str] = []
    explanation: str = ""
    message: str = ""  # Why it is not legal.


class SubtaskEntry(Record, frozen=True, kw_only=True):
    """A group of tests that has points, or constraints of its own."""

    name: str
    points: float | None
    constraints: list[str]
    needs: list[str]


class Description(Report, frozen=True, kw_only=True):
    """What `show` returns."""

    problem: str
    name: str
    source: str
    statement: str
    statement_format: str
    input_contract: list[str]
    output_contract: list[str]
    checker: str
    time_limit_s: float | None  # None where it is inferred from the solutions.
    memory_limit_bytes: int
    output_limit_bytes: int
    tests: int
    generators: dict[str, str]
    samples: list[Example]
    author: str = ""
    license: str = ""
    subtasks: list[SubtaskEntry] = []
    cases: list[Example] | None = None  # Of the file that was named.


class ProblemOutcome(Record, frozen=True, kw_only=True):
    """What became of one problem among several."""

    problem: str
    result: FilesWritten | Description | None = None  # As if it had been named alone.
    error: str = ""
    judge_error: bool = False


class ContestResult(Report, frozen=True, kw_only=True):
    """What `build`, `export` and `show` return, unless one problem is named."""

    ok: bool
    problems: list[ProblemOutcome]
    written: str | None = None  # The zip that holds all the packages.


class LanguageCheck(Record, frozen=True, kw_only=True):
    """Whether one language works on this machine."""

    id: str
    name: str
    status: Literal["ok", "missing", "broken"]
    version: str = ""
    message: str = ""


class Checkup(Report, frozen=True, kw_only=True):
    """What `doctor` returns."""

    ok: bool
    isolation: str | None  # None where programs cannot be confined.
    levels: dict[str, str]  # Why each confined level does not work; empty where it does.
    advice: list[str]
    languages: list[LanguageCheck]
    jobs: int
    cache: str
