"""`run`, `stress` and `shrink` in a terminal."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace
from rich.text import Text

from ojharness.base.text import clip, count_of
from ojharness.base.units import show_bytes, show_seconds
from ojharness.model import Verdict
from ojharness.reports.terminal.failure import block, show_failure
from ojharness.reports.terminal.screen import UNBROKEN, VERDICT_STYLES, Screen, badge, table, text
from ojharness.reports.wording import (
    LETTERS,
    conditions,
    effort,
    extent,
    first_line,
    for_a_shell,
    growth,
    guesses,
    lead,
    legality,
    passed,
    ranges,
    refusals,
    score_of,
    short_names,
    shrinkage,
    slowest_time,
    times,
    unread,
    ways_to_widen,
)
from ojharness.results import (
    SHOWN_BYTES,
    SHOWN_LINES,
    RunResult,
    Slowest,
    StressResult,
    SubmissionResult,
    TestResult,
)

_IN_FULL = 5  # With more submissions, each gets one line.
_ROWS = 20
_STRIP = 200
_STDERR_LINES = 200
_GLIMPSE = (8, 76)  # Lines and characters of an input that is too long to show.


def show_run(screen: Screen, result: RunResult) -> None:
    screen.line((result.problem, "bold"), (f"  {conditions(result)}", "dim"))
    if len(result.submissions) <= _IN_FULL:
        for submission in result.submissions:
            screen.line()
            _show_submission(screen, result, submission)
    else:
        screen.line()
        _show_roll(screen, result)
    if len(result.submissions) > 1:
        screen.line()
        screen.line(tally(result.submissions))


def tally(submissions: Sequence[SubmissionResult]) -> Text:
    counts = Counter(submission.verdict for submission in submissions)
    parts = [text(f"{counts[verdict]} ", badge(verdict)) for verdict in Verdict if counts[verdict]]
    return text(f"{count_of(len(submissions), 'submission')}: ", Text(", ").join(parts))


def strip(verdicts: Sequence[Verdict | None]) -> Text:
    """One letter for each test, so that it reads without colour. A test that was not run is blank."""
    return Text.assemble(*((LETTERS[one], VERDICT_STYLES[one]) if one else " " for one in verdicts))


def _show_submission(screen: Screen, result: RunResult, submission: SubmissionResult) -> None:
    if submission.tests or submission.advisories:
        _show_tests(screen, result, submission)
        screen.line()
    if submission.scores:
        _show_scores(screen, submission)
        screen.line()
    shown = _show_stderr(screen, submission)
    if failure := submission.failure:
        show_failure(
            screen,
            result.problem,
            replace(failure, stderr="") if failure.test in shown and not failure.case else failure,
        )
        screen.line()
    for advisory in submission.advisories[:_IN_FULL]:
        screen.line(
            ("warning: ", "bold yellow"),
            f"{advisory.verdict} on the advisory test {advisory.name}: "
            f"{advisory.message} (--strict counts it)",
        )
    details = [submission.language]
    if submission.tests:
        details += [
            f"passed {passed(submission):,} of {count_of(len(result.test_names), 'test')}",
            show_seconds(submission.cpu_s),
            show_bytes(submission.memory_bytes),
        ]
    if (submission.time_limit_s, submission.memory_limit_bytes) != (
        result.time_limit_s,
        result.memory_limit_bytes,
    ):
        details.append(
            f"allowed {show_seconds(submission.time_limit_s)} and {show_bytes(submission.memory_limit_bytes)}"
        )
    if reused := sum(test.reused for test in submission.tests):
        details.append(f"{reused:,} reused")
    score = f"  score {score_of(submission.score, result.max_score)}" if submission.score is not None else ""
    screen.line(
        badge(submission.verdict),
        " ",
        (submission.path.replace("\n", "\\n") + score, "bold"),
        (f"  {', '.join(details)}", "dim"),
    )


def _show_stderr(screen: Screen, submission: SubmissionResult) -> list[str]:
    """Tests have it under `--debug`. Returns the names of those that were shown."""
    tests = [test for test in (*submission.tests, *submission.advisories) if test.stderr]
    for test in tests[:_ROWS]:
        screen.verbatim(block(f"stderr of {test.name}", test.stderr, _STDERR_LINES, from_end=True))
        screen.line()
    if len(tests) > _ROWS:
        screen.line(
            (f"{count_of(len(tests) - _ROWS, 'more test')} wrote to stderr; choose with --test", "dim")
        )
        screen.line()
    return [test.name for test in tests[:_ROWS]]


def _show_tests(screen: Screen, result: RunResult, submission: SubmissionResult) -> None:
    """A row for each test, or for each folder when there are many."""
    order = {name: index for index, name in enumerate(result.test_names)}
    tests = sorted(submission.tests + submission.advisories, key=lambda test: order[test.name])
    rows: dict[str, list[TestResult]] = {}
    for test in tests:
        rows.setdefault(
            test.name if len(order) <= _ROWS else test.name.rpartition("/")[0] or "all", []
        ).append(test)
    if len(rows) > 2 * _ROWS:
        rows = {"all": tests}
    is_scored = not submission.scores and any(test.score is not None for test in tests)
    grid = table("tests", "", "", *[">score"] * is_scored, ">cpu", ">memory")
    for name, members in rows.items():
        worst = next((test.verdict for test in members if test.verdict != Verdict.AC), Verdict.AC)
        letters = strip([test.verdict for test in members] if len(order) > _ROWS else [])
        if len(members) > _STRIP:
            letters = Text(
                ", ".join(
                    f"{count:,} {verdict}"
                    for verdict, count in Counter(test.verdict for test in members).items()
                )
            )
        cpu, memory = max(test.cpu_s for test in members), max(test.memory_bytes for test in members)
        scores = [test.score for test in members if test.score is not None]
        score = [score_of(sum(scores) if len(scores) == len(members) else None, None)] * is_scored
        grid.add_row(text(name), badge(worst), letters, *score, show_seconds(cpu), show_bytes(memory))
    screen.show(grid)


def _show_scores(screen: Screen, submission: SubmissionResult) -> None:
    grid = table("group", ">score", "")
    for group in submission.scores:
        shown = Text(score_of(group.score, group.max_score), "green" if group.passed else "red")
        grid.add_row(text(group.name), shown, text((group.message, "dim")))
    screen.show(grid)


def _show_roll(screen: Screen, result: RunResult) -> None:
    names = short_names([submission.path for submission in result.submissions])
    is_scored = any(submission.score is not None for submission in result.submissions)
    grid = table("submission", ">verdict", *[">score"] * is_scored, ">cpu", "first failure")
    for submission in result.submissions:
        failure = submission.failure
        words = (
            f"{failure.test}: " * bool(failure.test) + clip(first_line(submission.message), 100)
            if failure
            else ""
        )
        if failure and (at := failure.location):
            words = f"{failure.test}: line {at.line}: {clip(at.message, 100)}"
        if submission.advisories and not failure:
            words = f"warning: fails the advisory test {submission.advisories[0].name}"
        score = [score_of(submission.score, result.max_score)] * is_scored
        cpu = show_seconds(submission.cpu_s) if submission.tests else ""
        grid.add_row(text(names[submission.path]), badge(submission.verdict), *score, cpu, text(words))
    screen.show(grid)


def show_stress(screen: Screen, result: StressResult, replay: str) -> None:
    seed = "" if result.seed is None else f"seed {result.seed}, "
    screen.line(
        (result.problem, "bold"), "  ", result.submission, (f"  {seed}isolation: {result.isolation}", "dim")
    )
    screen.line()
    found = result.counterexample
    if found:
        is_whole = len(found.input) <= SHOWN_BYTES and found.input.count("\n") <= SHOWN_LINES
        room = (SHOWN_LINES, SHOWN_BYTES) if is_whole else _GLIMPSE
        show_failure(screen, result.problem, found, *room, assumes=result.assumes)
        screen.line()
    elif result.slowest:
        screen.verbatim(block("the slowest input", result.slowest.input, *_GLIMPSE))
        screen.line()
    elif result.seed is None:
        screen.line((result.message, "green"))
    else:
        outcome = f"complete: {result.message}" if result.complete else "nothing found"
        screen.line(
            ("interrupted, with " if result.interrupted else "", "bold yellow"),
            (outcome, "bold green"),
            (", except on inputs that are probably not legal" if result.leads else "", "bold yellow"),
        )
        for one in result.leads:
            screen.labelled(("lead", "yellow"), *lead(one))
    details = {
        "tried": effort(result)
        if (result.files or result.replayed or result.earlier) and result.seed is not None
        else "",
        "covered": extent(result) if not found and result.seed is not None else "",
        "refused": refusals(result) if not found else "",
        "reached": _situations(result) if not found else "",
        "input": shrinkage(result) + (" (interrupted)" if found and result.interrupted else ""),
        "shape": for_a_shell(result.shape or ""),
        **(_slowest(result.slowest, result) if result.slowest else {}),
        "read as": result.layout,
        "legal": legality(result),
        "original": result.original or "",
        "kept": result.kept or "",
        "saved": " ".join(result.saved),
        "replay": replay if found and found.verdict != Verdict.CE else "",
    }
    for label, words in details.items():
        if words:
            screen.labelled((label, "dim"), words, wraps=False)
        for quote in unread(result) if label == "legal" else ():
            screen.labelled(("unread", "yellow"), quote)
    if result.seed is not None and (result.slowest or not found):
        _show_ranges(screen, result)


def _show_ranges(screen: Screen, result: StressResult) -> None:
    """They come last, since the way to widen them is what the user does next."""
    if result.searched:
        items = [item.replace(" ", UNBROKEN) for item in ranges(result)]
        screen.labelled(("searched", "dim"), ", ".join(items))
    if result.widen:
        screen.labelled(("guessed", "yellow"), guesses(result))
        ways = [f"{purpose:<21}  {words}" for purpose, words in ways_to_widen(result)]
        screen.labelled(("widen", "yellow"), *ways, wraps=False)


def _slowest(slowest: Slowest, result: StressResult) -> dict[str, str]:
    is_the_failure = result.counterexample and result.counterexample.input == slowest.input
    return {
        "slowest": slowest_time(slowest, result),
        **({} if is_the_failure else {"made as": for_a_shell(slowest.shape), "file": slowest.file or ""}),
        "grows": growth(slowest, result),
        "times": ", ".join(map(" in ".join, times(slowest))),
    }


def _situations(result: StressResult) -> str:
    missed = [name for name, count in result.situations.items() if not count]
    if not result.situations or not result.files:
        return ""
    reached = f"{len(result.situations) - len(missed)} of {count_of(len(result.situations), 'situation')}"
    return reached + (f" (not seen: {clip(', '.join(missed), 200)})" if missed else "")
