"""The frozen records that describe a problem, whichever format it came in. All of them pickle."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import astuple, replace

from ojharness.base.blobs import MAX_FILE_BYTES, Blob
from ojharness.base.diagnostics import Code, Diagnostic, Diagnostics
from ojharness.base.text import clip
from ojharness.base.units import show_bytes, show_seconds

if TYPE_CHECKING:
    from ojharness.contract import Contract

MIB = 1 << 20
NOT_ADMITTED = "the problem does not admit it: "  # How the message of such a CE begins.
SEED = "{seed}"  # Among a generator's arguments, it stands for a number that is chosen for each run.
SEEDS = 1 << 31  # Those below it fit an `int` in any language.
_MOST_UNUSED = 60

Files = tuple[tuple[str, Blob], ...]  # Relative paths with their content.
CaseCount = int | Literal["max"]  # For one file. "max" is as many as its contract allows.
# `whole` gives a group its points or nothing. The last two multiply its points by its tests' scores, which
# are then shares from 0 to 1: by the least of them, or by all.
Aggregate = Literal["sum", "min", "max", "avg", "whole", "least_share", "product"]
ValidatorArgs = tuple[tuple[str, tuple[str, ...]], ...]  # By validator name; "" is for all.


class Verdict(StrEnum):
    """The result of a test or a submission. JE blames the judge or the problem, never the submission."""

    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"
    JE = "JE"


class Limits(Struct, frozen=True):
    """What a program may use on one test, before its language's allowance."""

    time_s: float = 2.0
    memory_bytes: int = 256 * MIB
    output_bytes: int = 64 * MIB
    counts_sleep: bool = False  # Whether `time_s` is by the clock, less any wait for a core.


HELPER_LIMITS = Limits(30.0, 2048 * MIB, 64 * MIB)  # For a problem's own programs and hooks.
GENERATOR_LIMITS = Limits(60.0, 2048 * MIB, MAX_FILE_BYTES)  # For those of a package's script.


class Fallback(Struct, frozen=True):
    """A flag to swap, or flags to add, before compiling again when the compiler's words match `when`."""

    when: str
    replace: str = ""
    by: str = ""
    add: tuple[str, ...] = ()


class Python(Struct, frozen=True):
    """An interpreter with the packages that its programs may import."""

    executable: str  # The real one, behind any virtual environment.
    version: str
    packages: tuple[str, ...]
    site: str  # Where in a virtual environment it looks for packages.
    is_pypy: bool = False


class OwnSetup(Struct, frozen=True):
    """What `--include`, `--python` and the problem's workspace add to the built-in languages."""

    libraries: tuple[str, ...] = ()
    python: Python | None = None
    hidden: tuple[str, ...] = ()  # What programs must not see inside them.
    languages_file: str = ""  # The languages.yaml of the problem's workspace.


class Language(Struct, frozen=True):
    """One entry of languages.yaml; docs/languages.md explains each key."""

    id: str
    name: str
    run: tuple[str, ...]
    extensions: tuple[str, ...] = ()
    tool: tuple[str, ...] = ()
    install: str = ""
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ("--version",)
    compile: tuple[str, ...] = ()
    fallbacks: tuple[Fallback, ...] = ()
    family: str = ""
    environment: tuple[tuple[str, str], ...] = ()
    readable: tuple[str, ...] = ()
    time_factor: float = 1.0
    extra_time: float = 0.0
    memory_factor: float = 1.0
    extra_memory: int = 0
    out_of_memory: str = ""
    fork_server: bool = False
    processes: bool = False
    echo: str = ""
    include: str = ""
    runtime: str = ""
    python: Python | None = None  # In place of `tool`. No key sets it.
    is_probed_confined: bool = False  # Whether a file chose its tool, or what the tool is asked.
    locates_as_built_in: bool = True  # Whether `locate` has arguments of ours, which are harmless.

    def allow(self, limits: Limits) -> Limits:
        """The limits with this runtime's allowance added."""
        return replace(
            limits,
            time_s=limits.time_s * self.time_factor + self.extra_time,
            memory_bytes=int(limits.memory_bytes * self.memory_factor) + self.extra_memory,
        )


def room_above(names: Iterable[str]) -> str:
    """The folders that a program is put under, so that its files that are reached through `..` have room."""
    return "_/" * max(name.count("../") for name in names)


class Call(Struct, frozen=True):
    """The function that a source's driver calls, and the user's file that holds it."""

    function: str  # A name, or `Class.method`.
    file: str


class Source(Struct, frozen=True):
    """A program's text, under the file names that its compiler will see."""

    path: str  # As the user knows it.
    language: Language
    files: Files
    main: str
    units: tuple[str, ...]  # The files named on the compiler's command line.
    entry: str = ""  # The class to start, where the language has one.
    guesses: tuple[tuple[str, str], ...] = ()  # For each file that was not UTF-8: its name and its encoding.
    works_among_its_files: bool = False  # Whether its build's files are in its working folder.
    compile_limits: Limits | None = None  # What a package promises its compiler.
    refusal: str = ""  # Why its problem does not admit it. That is CE.
    is_debugged: bool = False  # Whether it is judged under `--debug`.
    call: Call | None = None  # Where it is called as a function. `main` is then the judge's driver.

    @classmethod
    def of(
        cls, path: str, language: Language, files: dict[str, bytes], units: list[str], entry: str = ""
    ) -> Source:
        """The first of `units` is the main file. Each blob keeps the name that it has in `files`."""
        prefix = room_above(files)
        blobs = tuple(
            (posixpath.normpath(prefix + name), Blob.of(files[name], name)) for name in sorted(files)
        )
        placed = tuple(posixpath.normpath(prefix + unit) for unit in units)
        return cls(path, language, blobs, placed[0], placed, entry)

    @property
    def own_main(self) -> str:
        """The main file of those that the user wrote."""
        return self.call.file if self.call else self.main

    @property
    def notes(self) -> list[str]:
        return [f"{self.path}: {note}" for note in self.encoding_notes]

    @property
    def encoding_notes(self) -> list[str]:
        """A note for each of its files whose encoding was guessed."""
        return [
            f"{name} was read as {encoding}, which is a guess; save it as UTF-8 to be sure"
            for name, encoding in self.guesses
        ]


class Rounding(Struct, frozen=True):
    """Lets two numbers differ in the last place of the one that is printed to fewer places."""

    answer_places: int  # With fewer places than these, a number is taken to have dropped its last zeros.
    output_places: int
    exact_places: int = 0  # Two numbers with equally many places, and no more than these, must be the same.


class Tolerance(Struct, frozen=True):
    """How far a number may be from the answer. Within either bound is enough."""

    absolute: float | None = None
    relative: float | None = None
    rounding: Rounding | None = None  # Only where a search has worked the tolerance out from the samples.


class FreeChoice(Struct, frozen=True):
    """That an output which differs from the answer may be right, where nothing can check."""

    reason: str
    nones: tuple[bytes, ...] = ()  # The lines by which right outputs have said that no answer exists.
    has_negatives: bool = False  # Whether they have held other negative numbers.


# CMS's and DMOJ's compare the tokens of each line, and DMOJ's skips blank lines. Hydro's `strict` and
# testlib's fcmp compare whole lines, however they end, and fcmp skips blank lines at the end.
LINE_MODES = ("white-diff", "token-lines", "strict", "whole-lines")


class Comparison(Struct, frozen=True):
    """A built-in checker. `spaces` compares tokens and the whitespace between them.

    `json` compares a function's results. The others are those of other judges: see `LINE_MODES`.
    """

    mode: Literal[
        "tokens", "lines", "exact", "spaces", "json", "white-diff", "token-lines", "strict", "whole-lines"
    ] = "tokens"
    ignore_case: bool = False
    tolerance: Tolerance | None = None
    free_choice: FreeChoice | None = None
    # Under `lines`: only empty lines may be missing or extra at the end.
    counts_lines_of_spaces: bool = False


class Helper(Struct, frozen=True):
    """A checker, validator or interactor program."""

    source: Source
    protocol: str  # "testlib", "kattis", or a row of `judging/conventions/table`. No validator has a row.
    name: str = ""  # What a package calls it, where arguments are given by name.
    is_on_request: bool = False  # A validator that runs only on the tests that give it arguments by name.
    may_crash_at_end: bool = False  # An interactor that need not be ready for a program that ends too soon.
    args: tuple[str, ...] | None = None  # In place of those that its row has.
    # A checker that may give points for what a program printed before it failed.
    scores_failed_runs: bool = False

    @property
    def has_convention(self) -> bool:
        """Whether it is called and understood by a row of the table of conventions."""
        return self.protocol not in ("testlib", "kattis")


class PythonModule(Struct, frozen=True):
    """A Python file of a problem's own, with the neighbours that it may import by their bare names."""

    name: str
    files: tuple[tuple[str, Blob], ...]  # By the names of their modules.
    key: str  # A fingerprint of the files.
    locations: tuple[str, ...]  # The real path of each file.
    folders: tuple[str, ...]  # Those of the problem's that it may read.

    @property
    def path(self) -> str:
        return dict(self.files)[self.name].name

    def __repr__(self) -> str:
        # It serves as a fingerprint, which must stay the same when a workspace is moved.
        return f"PythonModule({self.name}, {self.key})"


class Hook(Struct, frozen=True):
    """`file.py:function` in a spec."""

    module: PythonModule
    name: str

    @property
    def title(self) -> str:
        return f"{self.module.path}:{self.name}"


class Test(Struct, frozen=True):
    """One stored input, with its answer and whatever its package sets for it alone."""

    name: str
    input: Blob
    answer: Blob | None = None
    advisory: bool = False
    comparison: Comparison | None = None  # In place of the problem's.
    checker_args: tuple[str, ...] = ()
    validator_args: ValidatorArgs = ()
    args: tuple[str, ...] = ()
    files: Files = ()  # Laid in the program's working folder.
    points: float | None = None  # What passing it is worth.
    reject_points: float = 0.0
    is_sample: bool = False  # For formats in which the name does not say so.
    checker: str = ""  # The one to ask, by name, where a package has several and chooses.
    threshold: float | None = None  # The highest cost that passes, where a CMS checker reports costs.
    subtask: str = ""  # The group whose own constraints it must keep.
    # What a Kattis checker may do about its score here.
    score_file: Literal["optional", "ignored", "forbidden", "required"] = "optional"
    limits: Limits | None = None  # In place of the problem's, which are then the highest of any test.
    is_binary: bool = False  # Whether its files are used byte for byte, whatever their line ends.


class Group(Struct, frozen=True):
    """A node of the scoring tree. Its members are groups and the names of tests."""

    name: str
    members: tuple[Group | str, ...]
    aggregate: Aggregate = "sum"
    points: float | None = None  # The most it can score, if that is bounded.
    needs: tuple[str, ...] = ()  # Groups that must pass for this one to score.
    stop_on_reject: bool = False
    passes_if: Literal["all", "any", "always"] = "all"
    zero_on_reject: bool = False
    counts: bool = True  # False for samples that are judged but not scored.
    least: float | None = None  # The least it can score, where a package says so.
    grader: Source | None = None  # A package's own program, which gives its verdict and score.
    grader_flags: tuple[str, ...] = ()
    decimals: int | None = None  # How many its score is rounded to, where a package says so.
    skipped_score_zero: bool = False  # Whether the members after a stop count as 0, and are not left out.


class Subtask(Struct, frozen=True):
    """A group of a spec that narrows the contract."""

    name: str
    contract: Contract  # Every input that it admits keeps the problem's too.
    constraints: tuple[str, ...]  # As they are written: "n: 1..100", "v == u + 1".


class Expectation(Struct, frozen=True):
    """What a solution must do on the tests that match `tests`."""

    required: tuple[Verdict, ...]  # At least one test gets one of these.
    permitted: tuple[Verdict, ...]  # No test gets any other.
    label: str
    tests: str = ""  # A regular expression; empty for all.
    score: tuple[float, float] | None = None
    partial: bool = False  # It must score, but less than the best.
    message: str = ""
    every_test: bool = False  # Otherwise `permitted` binds only up to the first failure.
    stated_as: str = ""  # How its package words it, where a solution has many.


class Solution(Struct, frozen=True):
    """A program with the verdicts that are expected of it."""

    source: Source
    expectations: tuple[Expectation, ...]
    sets_time_limit: bool = False
    timed_tests: str = ""  # A regular expression for the tests on which it does; empty for all.
    is_untagged: bool = False  # Its package expects nothing of it, but a user who names it expects AC.

    @property
    def is_meant_to_pass(self) -> bool:
        return self.expectations[0].permitted == (Verdict.AC,)


class PlanEntry(Struct, frozen=True):
    """One source of the tests of a spec's group. A group of stored tests has one, without a generator."""

    name: str
    generator: str | None = None
    program: Source | None = None  # Where the generator is a program.
    files: int | None = None  # One, or all that a finite generator fills.
    cases: CaseCount | None = None
    args: tuple[tuple[str, str], ...] = ()
    advisory: bool = False
    argv: tuple[str, ...] | None = None  # A program's own arguments, in place of a seed and `args`.


class ScriptLine(Struct, frozen=True):
    """One run of a package's generator, with the tests that it makes.

    A generator of BAPCtools may write `testcase.in` in place of printing, and the answer in `testcase.ans`.
    One of DMOJ prints the answer on standard error. An answer that the test has already comes first.
    """

    generator: Source
    args: tuple[str, ...]
    # For each test: its name, and the file that its input is written to. "" is standard output.
    makes: tuple[tuple[str, str], ...]
    where: str = ""  # Its place in the package's configuration.
    protocol: Literal["plain", "bapctools", "dmoj"] = "plain"
    only_answers: bool = False  # Whether its test keeps the input that it has.
    seed: int | None = None  # What SEED stands for in `args`, if the package says where the seed goes.
    tries: int = 1  # How many seeds it gets, counting up, until it does not crash.
    stdin: Blob | None = None
    resources: Files = ()  # Laid in its working folder.
    limits: Limits = GENERATOR_LIMITS


class Script(Struct, frozen=True):
    """How a package makes the inputs and answers that it leaves out. Flags change nothing in it."""

    lines: tuple[ScriptLine, ...] = ()  # The inputs of their tests are mere stand-ins until they have run.
    solution: Source | None = None  # It gives the missing answers,
    io_files: tuple[str, str] = ("", "")  # through these files,
    checkers: tuple[Helper, ...] = ()  # and these must accept them.
    tidies: bool = False  # Whether an input that is refused gets a second chance without its stray spaces.
    own_solutions: tuple[tuple[str, Source | None], ...] = ()  # For some tests, in place of `solution`.
    # What the package says of its tests: for each, the name and the SHA-256 of the input and the answer.
    digests: tuple[tuple[str, str, str], ...] = ()
    advice: str = ""  # It follows the cause of a test that cannot be built.


class UnreadSetting(Struct, frozen=True):
    """A limit or a checker that lies with some tests and was not read. Nothing is judged without `flags`.

    Where it has no flags, none can stand in for it.
    """

    cause: str
    flags: tuple[str, ...]
    stops_a_search: bool = True  # Else it bars only verdicts and marks.


class TimeInference(Struct, frozen=True):
    """How a package without a time limit derives one from its own solutions."""

    multiplier: float
    resolution: float = 1.0


Part = Literal["story", "input", "constraints", "output", "interaction", "scoring", "notes"]


class Passage(Struct, frozen=True):
    """A paragraph, a list item or a preformatted block of a statement.

    Formulas are TeX, between `$` signs where the source marks them. Literal text is between backticks.
    Only a block keeps its line breaks.
    """

    part: Part
    text: str
    kind: Literal["paragraph", "item", "block"] = "paragraph"


class Prose(Struct, frozen=True):
    """A statement as plain passages, whichever form it came in."""

    name: str  # Of its file or its address, for messages.
    title: str = ""
    passages: tuple[Passage, ...] = ()
    samples: tuple[tuple[str, str], ...] = ()  # Inputs with their answers.
    time_s: float | None = None
    memory_bytes: int | None = None
    io_files: tuple[str, str] = ("", "")  # Files that stand for standard input and output.


Format = Literal["native", "folder", "kattis", "polygon", "cms", "library-checker", "hydro", "luogu", "dmoj"]
Setting = Literal["time", "memory", "files", "checker", "tolerance"]  # What a statement may give a problem.
EVERY_SETTING: tuple[Setting, ...] = ("time", "memory", "files", "checker", "tolerance")


class Problem(Struct, frozen=True):
    """All that the judge knows of a problem, whichever format it was read from."""

    id: str
    name: str = ""
    kind: Format = "native"
    origin: str = ""  # Where the problem comes from: the spec's `source`.
    author: str = ""
    license: str = ""  # As Kattis spells it.
    statement: Blob | None = None
    prose: Prose | None = None  # The statement that the user named, or that is the problem.
    reads_own_statement: bool = True  # Without `prose`, whether inference reads the problem's own.
    constraints: str = ""  # Rules as the user typed them, for inference.
    unstated: tuple[Setting, ...] = ()  # Settings that are mere defaults, which a statement may replace.
    limits: Limits = Limits()
    helper_limits: Limits = HELPER_LIMITS
    time_inference: TimeInference | None = None
    unread_settings: tuple[UnreadSetting, ...] = ()

    input: Contract | None = None  # Only where it has a layout.
    subtasks: tuple[Subtask, ...] = ()
    output: Contract | None = None
    check: Hook | None = None
    validators: tuple[Helper, ...] = ()
    rules: PythonModule | None = None
    generators: PythonModule | None = None

    function: str = ""  # What is called in a Python submission: a name, or `Class.method`.
    comparison: Comparison = Comparison()
    checkers: tuple[Helper, ...] = ()  # All must accept.
    check_function: Hook | None = None
    interactor: Helper | None = None
    vets_checker: bool = False  # Whether its checker or interactor must reject nonsense before an AC counts.
    # Polygon's: how a second run of the program meets what the interactor wrote down in the first.
    second_run: Literal["", "batch", "interactive"] = ""
    passes: int = 1  # How often a checker or an interactor may have the program run on one test.
    checker_scores: Literal["ignored", "points", "unbounded", "fraction", "percent"] = "points"
    lower_is_better: bool = False
    compares_scores: bool = False  # Under `compare --score`: every run needs a score, and any score is AC.
    # Whether its own judge may count a test with partial points as passed, for the groups that need it.
    partial_may_pass: bool = False
    strict_scores: bool = False  # Whether a score outside its bounds, or for a rejected output, is JE.
    awaited_messages: tuple[str, ...] = ()  # What solutions expect of the checker. It is never cut off.
    counts_stderr: bool = False  # Whether the output limit covers it.
    forbids_writing: bool = False
    io_files: tuple[str, str] = ("", "")  # Files that stand for standard input and output.
    io_files_are_optional: bool = False  # Whether a program may print instead, or spell them in another case.

    tests: tuple[Test, ...] = ()
    test_faults: tuple[str, ...] = ()  # They stop whatever uses the tests, and nothing else.
    script: Script | None = None  # While it is set, tests may lack their files: see `with_scripted_tests`.
    script_lines: tuple[ScriptLine, ...] = ()  # Those that made the tests which have their files.
    scoring: Group | None = None
    bar_to_marks: str = ""  # Why its points are unknown, where its own judge has some.
    plan: tuple[PlanEntry, ...] = ()
    written_input: str = ""  # The spec's `input` block, less its layout and comments.
    reference: Source | None = None
    solutions: tuple[Solution, ...] = ()
    included: tuple[tuple[str, Files], ...] = ()  # By Kattis language code: files laid over each submission.
    submitted_as: str = ""  # The file name, less its ending, by which included files know a submission.
    preamble: str = ""  # C that goes ahead of a submission which is compiled with included files.
    is_unbuffered: bool = False  # Whether a submission's output is sent on without a flush.
    allowances: tuple[tuple[str, float, float], ...] = ()  # By language id: factors for time and for memory.
    macros: tuple[str, ...] = ()  # Flags such as -DEVAL, for submissions in C and C++.
    languages: tuple[str, ...] = ()  # The Kattis codes of those that it admits; empty for all.
    banned_classes: tuple[str, ...] = ()  # Those that a submission in Java may not use.
    code_bytes: int | None = None  # The largest submission that it admits.
    compile_limits: Limits | None = None
    prefers_pypy: bool = False
    own_setup: OwnSetup = OwnSetup()  # For the programs that the user names.

    folders: tuple[str, ...] = ()  # Where it lives: hidden from confined programs.
    archive: str = ""  # The zip that it came in.
    tests_folder: str | None = None  # Where `build` writes, if it may.
    in_workspace: bool = False
    diagnostics: tuple[Diagnostic, ...] = ()  # What was skipped, ignored or guessed while loading it.

    @property
    def is_package(self) -> bool:
        """Whether it was made for another judge, whose rules then apply."""
        return self.kind not in ("native", "folder")

    @property
    def is_from_a_site(self) -> bool:
        """Whether it is the test data of an online judge, which keeps a part of the problem to itself."""
        return self.kind in ("hydro", "luogu", "dmoj")

    @property
    def free_choice(self) -> str:
        """Why an output that differs from the answer may be right, where nothing can check."""
        return self.comparison.free_choice.reason if self.comparison.free_choice else ""

    @property
    def leaves_comparison_open(self) -> bool:
        """Whether nobody has named its checker, so that a search may learn from the samples."""
        return "checker" in self.unstated and not (self.interactor or self.checkers or self.check_function)

    @property
    def bar_to_calls(self) -> str:
        """Why its programs cannot be called as functions, if they cannot."""
        if self.interactor or self.passes > 1:
            return "is interactive"
        if any(self.io_files) and not self.io_files_are_optional:
            return "has named files"
        return "brings its own driver" if self.included else ""

    @property
    def helpers(self) -> tuple[Helper, ...]:
        return (*self.validators, *self.checkers, *filter(None, [self.interactor]))

    def with_each_helper(self, changed: Callable[[Helper], Helper]) -> Problem:
        return replace(
            self,
            validators=tuple(map(changed, self.validators)),
            checkers=tuple(map(changed, self.checkers)),
            interactor=self.interactor and changed(self.interactor),
        )

    @property
    def has_hooks(self) -> bool:
        return bool(self.rules or self.generators or self.check or self.check_function)

    @property
    def notes(self) -> list[str]:
        """The messages of its diagnostics that every command shows."""
        return Diagnostics(self.diagnostics).without(Code.UNUSED).messages()

    @property
    def note_on_unused(self) -> list[str]:
        """A note that lists the unused keys and files. Every package has some, so few commands show it."""
        names = Diagnostics(self.diagnostics).messages(Code.UNUSED)
        if len(names) > _MOST_UNUSED:
            names[_MOST_UNUSED:] = [f"{len(names) - _MOST_UNUSED:,} more"]
        return [f"ignored, since no verdict depends on them: {', '.join(names)}"] if names else []

    def with_diagnostics(self, more: Iterable[Diagnostic]) -> Problem:
        return replace(self, diagnostics=(*self.diagnostics, *more))

    def with_notes(self, *messages: str) -> Problem:
        return self.with_diagnostics(Diagnostic("note", message) for message in messages)

    def with_test_limits(self, limits: Sequence[Limits]) -> Problem:
        """Gives each test its limits, and the problem the highest. A note lists them if they differ."""
        highest = Limits(*map(max, zip(*map(astuple, limits), strict=True))) if limits else self.limits
        tests, names = [], defaultdict(list)
        for test, own in zip(self.tests, limits, strict=True):
            tests.append(replace(test, limits=None if own == highest else own))
            names[f"{show_seconds(own.time_s)} and {show_bytes(own.memory_bytes)}"].append(test.name)
        diagnostics = Diagnostics(self.diagnostics).without(Code.OWN_LIMITS)
        if len(names) > 1:
            parts = (f"{shown} for {clip(', '.join(some), 40)}" for shown, some in names.items())
            diagnostics.note(
                f"the limits differ by test: {clip('; '.join(parts), 400)}", code=Code.OWN_LIMITS
            )
        return replace(self, limits=highest, tests=tuple(tests), diagnostics=tuple(diagnostics))

    def comparison_for(self, test: Test) -> Comparison:
        comparison = test.comparison or self.comparison
        return replace(comparison, mode="json") if self.function else comparison
