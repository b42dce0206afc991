"""Each command: from its arguments to its result record. Imports wait until a command needs them."""

from __future__ import annotations

import contextlib
import importlib
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ojharness.base.text import printable
from ojharness.cli import tell
from ojharness.cli.early_build import building_early
from ojharness.cli.invocation import Invocation
from ojharness.cli.output import check_destinations, deliver, show_ahead
from ojharness.errors import UsageError
from ojharness.model import Verdict
from ojharness.results import Report, RunResult, StressResult
from ojharness.session import one_command

if TYPE_CHECKING:
    from ojharness.commands.stress.watching import Watcher


def dispatch(arguments: Namespace) -> int:
    check_destinations(arguments)
    if arguments.statement == "-":
        if arguments.watch:
            raise UsageError("--watch reads the statement again and again, so name its file in place of -")
        if sys.stdin.isatty():
            tell("paste the statement, and end it with Ctrl-D")
    if arguments.watch:
        _watch(arguments)
    if arguments.command == "batch":
        from ojharness.cli.batch import batch

        return batch(arguments)
    return _once(arguments)


def _watch(arguments: Namespace) -> NoReturn:
    from ojharness.cli.watch import watch
    from ojharness.execution.programs.languages import load_languages
    from ojharness.execution.programs.saves import Saves
    from ojharness.problems.formats.load import setup_for

    if arguments.json:
        raise UsageError("--watch prints many reports, and --json promises one")
    languages = load_languages(setup_for(arguments.problem))
    if arguments.command == "run":
        watch(partial(Saves, arguments.submissions, arguments.include, languages), lambda _: _once(arguments))
    from ojharness.commands.stress.watching import Watcher, watched_paths

    paths = watched_paths(arguments.problem, arguments.submission, arguments.against, arguments.generator)
    with Watcher() as watcher:

        def search() -> int:
            with building_early(arguments):
                return _once(arguments, watcher)

        watch(partial(Saves, paths, arguments.include, languages), partial(watcher.until_saved, search))


def _tell_of_last_failure(say: Callable[[str], None], verdict: Verdict) -> None:
    outcome = "now passes; searching on" if verdict == Verdict.AC else f"still fails, with {verdict}"
    say(f"the last failing input {outcome}")


def _once(arguments: Namespace, watcher: Watcher | None = None) -> int:
    with one_command(no_sandbox=bool(arguments.no_sandbox)), contextlib.ExitStack() as progress:
        listener = None
        if sys.stderr.isatty() and arguments.command != "listen":
            from ojharness.reports.terminal.progress import LiveProgress

            listener = progress.enter_context(LiveProgress())
        if watcher:
            watcher.on_last_failure = partial(_tell_of_last_failure, listener.say if listener else tell)
        call, shown = Invocation(arguments, listener), list[StressResult]()

        def show_early(result: StressResult) -> None:
            progress.close()
            show_ahead(result, call.problems, _replay(arguments, result))
            shown.append(result)

        call.on_found, call.watcher = None if arguments.json else show_early, watcher
        report = _COMMANDS[arguments.command](call, arguments)
        progress.close()
        return deliver(report, arguments, call.problems, _replay(arguments, report), *shown)


def _replay(arguments: Namespace, report: Report) -> str:
    """The command as it was typed, with its seed, and less what only says where results go."""
    if not isinstance(report, StressResult) or report.seed is None:
        return ""
    words, kept = iter(arguments.words), []
    for word in words:
        if word in ("--html", "--junit", "--csv", "--seed"):
            next(words, None)
        elif word.partition("=")[0] not in (
            "--html",
            "--junit",
            "--csv",
            "--seed",
            "--json",
            "--save",
            "--watch",
        ):
            kept.append(word)
    program = ["python", sys.argv[0]] if sys.argv[0].endswith("judge.py") else ["judge"]
    return shlex.join([*program, *kept, "--seed", str(report.seed)])


def _parameters(words: Sequence[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        plain = name.removesuffix(".shape")
        plain = plain[4:-1] if plain.startswith("len(") and plain.endswith(")") else plain
        if not equals or not plain.isidentifier():
            raise UsageError(f"expected NAME=VALUE, found '{word}'")
        if name in pairs:
            raise UsageError(f"{name} is given twice")
        pairs[name] = value
    return pairs


def _list(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.list import list_problems

    return list_problems()


def _selection(given: Namespace) -> dict[str, Any]:
    return {"every_test": given.all, "strict": given.strict, "globs": given.test, "lang": given.lang}


def _run(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.run import run

    extras = {"resume": given.resume, "debug": given.debug, "against": given.against}
    extras |= _selection(given)

    def judge(**feedback: Any) -> RunResult:
        return run(call.problem(), given.submissions, call.options, **extras, **feedback)

    if given.gradescope is None:
        return judge()
    from ojharness.commands.grade.teaching import with_gradescope

    return with_gradescope(given.gradescope, judge)


def _grade(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.grade.teaching import grade

    names = ("layout", "roster", "column", "feedback", "csv", "html", "against", "strict", "lang", "fresh")
    extras = {name: getattr(given, name) for name in names}
    return grade(
        call.problem(), given.download, call.options, globs=given.test, groups=not given.no_groups, **extras
    )


def _compare(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.compare.command import compare

    extras = {"fresh": given.fresh, "repeat": given.repeat, "groups": not given.no_groups}
    extras |= {name: getattr(given, name) for name in ("score", "generator", "files", "seed")}
    return compare(call.problem(), given.solutions, call.options, **extras, **_selection(given))


def _validate(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.validate import validate

    paths = ["/dev/stdin" if path == "-" else path for path in given.inputs]
    return validate(call.problem(), paths, call.options, fix=given.fix)


def _gen(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.gen import generate, generate_files

    is_named = bool(given.generator_call) and "=" not in given.generator_call[0]
    generator, args = (
        given.generator_call[0] if is_named else None,
        _parameters(given.generator_call[is_named:]),
    )
    if given.out is None:
        if given.files is not None or given.against:
            raise UsageError("--files and --against need --out DIR; without it, one input is printed")
        return generate(
            call.problem(), generator, args, call.options, given.seed, given.cases, lossless=not given.json
        )
    return generate_files(
        call.problem(),
        generator,
        args,
        call.options,
        folder=Path(given.out),
        files=1 if given.files is None else given.files,
        seed=given.seed,
        cases=given.cases,
        against=given.against,
    )


def _infer(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.infer import infer

    return infer(call.problem(), call.options, given.out)


def _shrinking(call: Invocation, given: Namespace) -> dict[str, Any]:
    budget = {} if given.shrink_time is None else {"shrink_seconds": given.shrink_time}
    return {
        "against": given.against,
        "lang": given.lang,
        "save": given.save,
        "on_found": call.on_found,
        **budget,
    }


def _stress(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.stress.command import stress

    if call.on_found:  # The submission is compiling meanwhile.
        importlib.import_module("ojharness.reports.terminal.run")
    search = {"generator": given.generator, "seed": given.seed, "seconds": given.time, "files": given.files}
    return stress(
        call.problem(),
        given.submission,
        call.options,
        args=_parameters(given.pins),
        slowest=given.slowest,
        fresh=given.fresh,
        watcher=call.watcher,
        **search,
        **_shrinking(call, given),
    )


def _shrink(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.stress.shrink import shrink

    return shrink(call.problem(), given.submission, given.input, call.options, **_shrinking(call, given))


def _harden(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.harden.command import harden

    extras = {name: getattr(given, name) for name in ("against", "seed", "mutants", "save", "lang", "fresh")}
    return harden(call.problem(), given.solutions, call.options, seconds=given.time, **extras)


def _listen(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.listen.command import listen

    return listen(Path(given.out), given.port, once=given.once, tell=lambda line: tell(printable(line, "")))


def _new(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.new import new_problem

    return new_problem(given.id, call.options, given.kind)


def _several(call: Invocation, given: Namespace) -> Report:
    from ojharness.cli import several

    report: Report = getattr(several, given.command)(call, given)
    return report


def _doctor(call: Invocation, given: Namespace) -> Report:
    from ojharness.commands.doctor import doctor

    return doctor(call.options)


_COMMANDS: dict[str, Callable[[Invocation, Namespace], Report]] = {
    "list": _list,
    "run": _run,
    "validate": _validate,
    "infer": _infer,
    "gen": _gen,
    "stress": _stress,
    "shrink": _shrink,
    "harden": _harden,
    "compare": _compare,
    "grade": _grade,
    "listen": _listen,
    "new": _new,
    "doctor": _doctor,
    **dict.fromkeys(("show", "build", "verify", "export"), _several),
}
