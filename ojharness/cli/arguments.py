"""The commands and their flags."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import ojharness
from ojharness.errors import UsageError, did_you_mean, nearest_spelling

_EPILOG = """\
PROBLEM is an id (see `judge list`), a YAML spec, a folder of tests, a package, or a statement's file or URL.

exit codes: 0 all is well, 1 something failed, 2 wrong usage or a bad file, 3 judge error, 130 interrupted"""


def _case_count(text: str) -> int | str:
    try:
        return text if text == "max" else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a whole number or max, found '{text}'") from None


# Each argument once: its names and settings.
_ARGUMENTS: dict[str, dict[str, Any]] = {
    "problem": {
        "metavar": "PROBLEM",
        "help": "an id, a YAML spec, a folder of tests, a package, a statement, or a source with CPH tests",
    },
    "problems": {
        "metavar": "PROBLEM",
        "nargs": "*",
        "default": [],
        "help": "problems, or a folder of them; by default all in the workspace",
    },
    "submissions": {
        "metavar": "SUBMISSION",
        "nargs": "+",
        "help": "a source file, or a folder or zip of them",
    },
    "solutions": {
        "metavar": "SOLUTION",
        "nargs": "*",
        "default": [],
        "help": "files, folders or zips; by default the problem's own",
    },
    "submission": {"metavar": "SUBMISSION", "help": "the program to break"},
    "inputs": {"metavar": "FILE", "nargs": "+", "help": "an input, or a folder of tests"},
    "input": {"metavar": "FILE", "help": "an input on which it fails"},
    "generator_call": {
        "metavar": "[GENERATOR] NAME=VALUE",
        "nargs": "*",
        "default": [],
        "help": "a generator's name or path, then its parameters",
    },
    "pins": {"metavar": "NAME=VALUE", "nargs": "*", "default": [], "help": "the generator's parameters"},
    "download": {
        "metavar": "CLASS",
        "help": "a folder or zip: from Canvas, Moodle, Blackboard or GitHub, or with a folder per student",
    },
    "requests": {
        "metavar": "FILE",
        "nargs": "?",
        "help": "JSON Lines, each with a source and its tests (default: standard input)",
    },
    "id": {"metavar": "ID", "help": "the new problem's id"},
    "--kind": {
        "choices": ("blank", "subtasks", "checker", "interactive"),
        "help": "start from next to nothing, or from a problem with such parts (default: a plain example)",
    },
    "--slowest": {
        "action": "store_true",
        "help": "seek the input that takes longest, and how the time grows",
    },
    "--all": {"action": "store_true", "help": "run every test, even after failures"},
    "--strict": {"action": "store_true", "help": "count advisory tests like the others"},
    "--test": {
        "metavar": "GLOB",
        "action": "append",
        "default": [],
        "help": "only these tests; may be repeated",
    },
    "--lang": {"help": "the language or dialect, as `judge doctor` lists them"},
    "--watch": {"action": "store_true", "help": "judge again whenever a source is saved"},
    "--resume": {"action": "store_true", "help": "keep results, and reuse those that were kept"},
    "--fresh": {"action": "store_true", "help": "reuse no result of an earlier run"},
    "--repeat": {
        "metavar": "N",
        "type": int,
        "help": "rounds of timing (default 7, for up to 12 right solutions; 0 for none)",
    },
    "--no-groups": {"action": "store_true", "help": "do not shrink failures and group them by fault"},
    "--score": {
        "choices": ("max", "min"),
        "help": "rank by the checker's number, of which more or less is better; no test needs an answer",
    },
    "--fix": {"action": "store_true", "help": "rewrite files whose only fault is their layout"},
    "--seed": {"metavar": "N", "type": int, "help": "the same seed gives the same bytes (default: random)"},
    "--cases": {
        "metavar": "N",
        "type": _case_count,
        "help": "cases in each file, or max (default: a moderate file)",
    },
    "--files": {"metavar": "N", "type": int, "help": "how many files"},
    "--out": {"metavar": "DIR", "help": "the folder to write"},
    "--against": {
        "metavar": "PROGRAM",
        "help": "the program that gives the answers (default: the reference)",
    },
    "--generator": {
        "metavar": "NAME|PATH",
        "help": "one generator, or a program that takes a seed (default: a mix)",
    },
    "--time": {
        "metavar": "SECONDS",
        "type": float,
        "help": "how long it may take to find nothing (default: a search of 10 s, unless --files is given)",
    },
    "--shrink-time": {"metavar": "SECONDS", "type": float, "help": "how long to shrink (default 20)"},
    "--save": {
        "action": "store_true",
        "help": "keep counterexamples: as regression tests, or outside a workspace here",
    },
    "--mutants": {
        "action": "store_true",
        "help": "look for holes in the tests with mutants of the reference",
    },
    "--debug": {
        "action": "store_true",
        "help": "judge C and C++ under sanitizers, and show standard error of every test",
    },
    "--float": {"metavar": "TOLERANCE", "type": float, "help": "the absolute or relative error allowed"},
    "--ignore-case": {"action": "store_true", "help": "YES is as good as yes"},
    "--checker": {
        "metavar": "PROGRAM",
        "help": "a testlib checker's source, FILE.py:FUNCTION, or tokens, lines or exact",
    },
    "--interactor": {
        "metavar": "PROGRAM",
        "help": "it reads the test from its first argument, talks to the program, and exits with 0 or 1",
    },
    "--function": {
        "metavar": "NAME",
        "help": "call this Python function: a test is its arguments and its result, as JSON",
    },
    "--input-file": {"metavar": "NAME", "help": "the program reads this file"},
    "--output-file": {"metavar": "NAME", "help": "the program writes this file"},
    "--include": {
        "metavar": "DIR",
        "action": "append",
        "default": [],
        "help": "a library folder, for #include or import; may be repeated",
    },
    "--python": {"metavar": "PATH", "help": "that interpreter or virtual environment, with its packages"},
    "--format": {
        "choices": ("legacy", "2025-09"),
        "default": "legacy",
        "help": "the version (default legacy)",
    },
    "--port": {"metavar": "N", "type": int, "default": 10043, "help": "the port on loopback (default 10043)"},
    "--once": {"action": "store_true", "help": "end after one problem, or one whole contest"},
    "--contract": {"metavar": "SPEC", "help": "a spec whose input and output blocks describe this problem"},
    "--statement": {
        "metavar": "FILE|URL|-",
        "help": "read the rules from this saved page, Markdown, LaTeX, PDF or text",
    },
    "--no-statement": {"action": "store_true", "help": "leave the problem's own statement unread"},
    "--constraints": {
        "metavar": "TEXT",
        "help": "rules for the inputs, as in '1<=k<=n<=2e5, 1<=a_i<=1e9'; they win over the statement",
    },
    "--roster": {"metavar": "FILE", "help": "the gradebook's CSV export, which says who is in the class"},
    "--layout": {
        "choices": ("canvas", "moodle", "blackboard", "github", "plain"),
        "help": "whose naming the download has (default: told from the names)",
    },
    "--column": {"metavar": "NAME", "help": "the roster's column that --csv puts the marks in"},
    "--feedback": {"metavar": "DIR", "help": "write a page for each student, which shows no hidden test"},
    "--gradescope": {
        "metavar": "FILE",
        "help": "take the files as one student's, and write Gradescope's results.json",
    },
    "--json": {"action": "store_true", "help": "print one JSON object"},
    "--html": {"metavar": "FILE", "help": "also write a self-contained page"},
    "--junit": {"metavar": "FILE", "help": "also write JUnit XML"},
    "--csv": {"metavar": "FILE", "help": "also write a gradebook"},
    "-j/--jobs": {"metavar": "N", "type": int, "help": "programs at once (default: the usable cores)"},
    "--time-limit": {"metavar": "SECONDS", "type": float, "help": "in place of the problem's"},
    "--memory-limit": {"metavar": "MIB", "type": float, "help": "in place of the problem's"},
    "--output-limit": {"metavar": "MIB", "type": float, "help": "in place of the problem's"},
    "--no-sandbox": {"action": "store_true", "help": "run programs and hooks unconfined, under limits alone"},
    "--scheduler": {"metavar": "ADDRESS", "help": "run programs on a Dask cluster"},
}
_REWORDED: dict[tuple[str, str], dict[str, Any]] = {
    ("show", "problems"): {
        **_ARGUMENTS["problems"],
        "help": "problems (by default all in the workspace), or one and an input FILE whose cases to draw",
    },
    ("show", "--html"): {
        "metavar": "FILE",
        "help": "write a page: of the statements, or of the FILE's cases",
    },
    ("build", "--fresh"): {"action": "store_true", "help": "make every file again, changed or not"},
    ("stress", "--fresh"): {"action": "store_true", "help": "try no counterexample of an earlier search"},
    ("stress", "--watch"): {"action": "store_true", "help": "search again on each save, last failure first"},
    ("harden", "solutions"): {
        **_ARGUMENTS["solutions"],
        "metavar": "PROGRAM",
        "help": "files, folders, zips or a class's download; by default the problem's own solutions",
    },
    ("harden", "--save"): {"action": "store_true", "help": "add the new tests to the problem's"},
    ("harden", "--seed"): {**_ARGUMENTS["--seed"], "help": "the seed of the search (default: random)"},
    ("harden", "--time"): {
        **_ARGUMENTS["--time"],
        "help": "how long to search, for all programs together (default: 10 s, and 0.5 s for each)",
    },
    ("compare", "--generator"): {
        **_ARGUMENTS["--generator"],
        "help": "compare on new inputs, from this generator or program that takes a seed",
    },
    ("compare", "--files"): {**_ARGUMENTS["--files"], "help": "compare on so many new inputs (default 40)"},
    ("compare", "--seed"): {**_ARGUMENTS["--seed"], "help": "the seed of the new inputs (default 0)"},
    ("export", "--out"): {
        "metavar": "DIR|FILE.zip",
        "help": "the package; with several problems, what holds a package for each",
    },
    ("grade", "--csv"): {
        "metavar": "FILE",
        "help": "write the marks; with --roster, as that gradebook takes them",
    },
    ("grade", "--html"): {"metavar": "FILE", "help": "write the teacher's page on the class"},
    ("grade", "--against"): {
        "metavar": "PROGRAM",
        "help": "a right program, for the answers to small inputs",
    },
    ("run", "--against"): {
        "metavar": "PROGRAM",
        "help": "with --gradescope: a right program, for the answers to small inputs",
    },
    ("run", "--statement"): {
        "metavar": "FILE|URL|-",
        "help": "take this statement's limits and comparison, and its samples if there are no tests",
    },
    ("batch", "--json"): {"action": "store_true", "help": "changes nothing: every line is JSON"},
    ("infer", "--out"): {"metavar": "FILE", "help": "write it to this new file"},
    ("listen", "--out"): {"metavar": "DIR", "default": ".", "help": "where the folders go (default: here)"},
}
_RUNS = "-j/--jobs --no-sandbox"
_LIMITS = "--time-limit --memory-limit --output-limit"
_SETUP = "--include --python"
_FILES = "--input-file --output-file"
_RULES = "--statement --no-statement --constraints"
_WITHOUT_SPEC = f"--float --ignore-case --checker --interactor --function {_FILES} {_SETUP} --contract"
_JUDGES = f"{_WITHOUT_SPEC} --html --junit --csv {_LIMITS} {_RUNS}"

_COMMANDS = {
    "list": ("the problems in reach", ""),
    "show": (
        "statements, contracts and samples, or a file's cases drawn",
        "problems --html --contract --no-sandbox",
    ),
    "run": (
        "judge submissions",
        "problem submissions --all --strict --test --lang --debug --watch --resume --gradescope --against "
        f"--statement {_JUDGES} --scheduler",
    ),
    "validate": ("check that inputs keep the contract", f"problem inputs --fix --contract {_SETUP} {_RUNS}"),
    "infer": (
        "print a spec whose contract is inferred from the tests and the statement",
        f"problem --out {_RULES} {_SETUP} {_RUNS}",
    ),
    "gen": (
        "make an input, or a folder of tests",
        f"problem generator_call --seed --cases --files --out --against --contract {_RULES} "
        f"{_FILES} {_SETUP} {_LIMITS} {_RUNS}",
    ),
    "build": ("write the tests that the spec plans", f"problems --fresh {_SETUP} {_LIMITS} {_RUNS}"),
    "verify": ("check tests, generators and solutions", f"problems --mutants --save {_JUDGES}"),
    "stress": (
        "search for a failing input and shrink it",
        "problem submission pins --against --generator --seed --time --files --slowest --watch --fresh "
        f"--shrink-time --save --lang {_RULES} {_JUDGES} --scheduler",
    ),
    "shrink": (
        "shrink a known failing input",
        f"problem submission input --against --shrink-time --save --lang {_RULES} {_JUDGES} --scheduler",
    ),
    "harden": (
        "find wrong programs that the tests accept, and the fewest new tests that stop them",
        f"problem solutions --mutants --save --against --time --seed --lang --fresh {_RULES} {_WITHOUT_SPEC} "
        f"--html {_LIMITS} {_RUNS} --scheduler",
    ),
    "compare": (
        "solutions side by side, grouped by fault or ranked by score",
        f"problem solutions --all --strict --test --lang --fresh --repeat --no-groups "
        f"--score --generator --files --seed {_RULES} {_JUDGES} --scheduler",
    ),
    "grade": (
        "a mark and feedback for each student of a class",
        "problem download --roster --csv --column --feedback --html --layout --against --strict --test "
        f"--lang --fresh --no-groups {_RULES} {_WITHOUT_SPEC} {_LIMITS} {_RUNS} --scheduler",
    ),
    "batch": (
        "judge sources and tests that come as JSON Lines, and print a line for each",
        f"requests {_SETUP} {_LIMITS} {_RUNS} --scheduler",
    ),
    "listen": ("receive problems from the Competitive Companion browser extension", "--port --out --once"),
    "new": ("start a problem", f"id --kind {_RUNS}"),
    "export": ("write Kattis packages", f"problems --out --format --contract {_LIMITS} {_RUNS}"),
    "doctor": ("show which languages and isolation work here", _RUNS),
}


class _Parser(argparse.ArgumentParser):
    """An argument parser whose errors are ours, with a suggestion for a misspelled flag."""

    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"unrecognized arguments: (--[\w-]+)", message):
            flags = [flag for action in self._actions for flag in action.option_strings]
            message = f"{self.prog} has no option {unknown[1]}{nearest_spelling(unknown[1], flags)}"
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def parse(words: Sequence[str]) -> argparse.Namespace:
    """Flags may stand anywhere. An argument that the command lacks reads as None."""
    if "_ARGCOMPLETE" in os.environ:
        import argcomplete

        argcomplete.autocomplete(_overview())
    place = next((index for index, word in enumerate(words) if word in _COMMANDS), None)
    if place is None or not all(word.startswith("-") for word in words[:place][:1]):
        if words and not words[0].startswith("-"):
            raise UsageError(f"unknown command '{words[0]}'{did_you_mean(words[0], _COMMANDS)}")
        overview = _overview()
        overview.parse_known_args(words)  # This answers --help and --version.
        overview.print_help(sys.stderr)
        raise UsageError("name a command")
    command = words[place]
    parser = _Parser(
        f"judge {command}", description=_COMMANDS[command][0].capitalize() + ".", allow_abbrev=False
    )
    _add_arguments(parser, command)
    arguments = parser.parse_intermixed_args([*words[:place], *words[place + 1 :]])
    absent = dict.fromkeys(key.rpartition("/")[2].lstrip("-").replace("-", "_") for key in _ARGUMENTS)
    return argparse.Namespace(**absent | vars(arguments), command=command, words=list(words))


def _overview() -> argparse.ArgumentParser:
    parser = _Parser(
        "judge",
        description="Validate submissions, generate stress tests and compare solutions.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"judge {ojharness.__version__}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for command, (summary, _) in _COMMANDS.items():
        _add_arguments(commands.add_parser(command, help=summary), command)
    return parser


def _add_arguments(parser: argparse.ArgumentParser, command: str) -> None:
    for key in [*_COMMANDS[command][1].split(), "--json"]:
        parser.add_argument(*key.split("/"), **_REWORDED.get((command, key), _ARGUMENTS[key]))
