"""The words of `harden` that the terminal and the page share."""

import os
from collections import Counter

from msgspec.structs import replace

from ojharness.base.text import clip, count_of
from ojharness.model import Verdict
from ojharness.problems.formats.solutions import FOLDERS
from ojharness.reports.wording import first_line, score_of, short_names
from ojharness.results import GUESSES, Dispute, HardenedProgram, HardenResult, NewTest

HEADINGS = {"caught": "caught by the stored tests", "skipped": "not judged", "survived": "survived"}


def conditions(result: HardenResult) -> str:
    return (
        f"{count_of(result.stored_tests, 'stored test')}, seed {result.seed}, isolation: {result.isolation}"
    )


def names_of(result: HardenResult) -> dict[str, str]:
    """A short name for each program's path. A student's folder is a part of it, and a verdict's is not."""
    paths = [program.path for program in result.programs]
    folders = {
        os.path.dirname(path) for path in paths if os.path.basename(os.path.dirname(path)) not in FOLDERS
    }
    return short_names(paths, keeps_folders=len(folders - {""}) > 1)


def fallen_to(result: HardenResult, index: int) -> list[HardenedProgram]:
    """The programs that a test is the first in its subtask to kill. Only the first of all has a message."""
    test = result.tests[index]
    earlier = {path for other in result.tests[:index] if other.group == test.group for path in other.kills}
    fallen = [one for one in result.programs if one.path in test.kills and one.path not in earlier]
    return [one if one.killed_by == index else replace(one, message="", diff="") for one in fallen]


def title(result: HardenResult, index: int) -> str:
    test = result.tests[index]
    earlier = len(test.kills) - len(fallen_to(result, index))
    where = f", for {test.group}," if test.group else ""
    also = f", {earlier} of them as an earlier test does" if earlier else ""
    return (
        f"test {index + 1} of {len(result.tests)}{where} kills {count_of(len(test.kills), 'program')}{also}"
    )


def changed_lines(diff: str) -> list[str]:
    """Of a mutant: the right lines after a minus, and its own after a plus."""
    return [line[0] + " " + line[1:].strip() for line in diff.splitlines()[2:] if line[:1] in "+-"]


def place(test: NewTest) -> str:
    return f"saved as {test.saved}" if test.saved else f"the input is in {test.kept}" if test.kept else ""


def change(program: HardenedProgram, max_score: float | None) -> str:
    """Its verdict and score, and what the new tests make of them."""
    states = [
        f"{verdict} {score_of(score, max_score)}".strip()
        for verdict, score in ((program.verdict, program.score), (program.new_verdict, program.new_score))
        if verdict
    ]
    return " → ".join(dict.fromkeys(states))


def reason(program: HardenedProgram) -> str:
    if program.message or program.outcome != "survived":
        return clip(first_line(program.message), 160)
    return f"it passes {count_of(program.tried, 'new input')}" if program.tried else "it met no new input"


def suspicion(dispute: Dispute) -> str:
    if dispute.counterexample.verdict == Verdict.JE:
        message = clip(first_line(dispute.counterexample.message), 300)
        return f"on this input {message}. Either that program is wrong, or the input should not be legal."
    if not dispute.programs[1:]:
        return (
            f"another right solution differs from {dispute.reference}, so one of the two or the validator is "
            "the suspect, and this input is not saved."
        )
    return (
        f"most programs agree with each other against {dispute.reference}, so the reference or the validator "
        "is the suspect, and this input is not saved. If they are all wrong, file them under wrong_answer/."
    )


def mutants(result: HardenResult) -> str:
    counts = Counter(program.outcome for program in result.programs if program.diff)
    parts = ", ".join(f"{counts[name]} {name}" for name in ("broken", "caught", "survived") if counts[name])
    doubt = "; one that survives may be right" if counts["survived"] else ""
    return f"{count_of(counts.total(), 'mutant')}: {parts}{doubt}" if counts else ""


def conclusion(result: HardenResult) -> str:
    broken, tests = sum(one.outcome == "broken" for one in result.programs), result.tests
    stopped = "interrupted; so far " if result.interrupted else ""
    if not tests:
        if result.disputes:
            return f"{stopped}no new test: settle what is suspect first"
        if result.interrupted or any(one.tried for one in result.programs):
            return f"{stopped}no wrong program was found that the tests accept"
        return (
            "nothing was searched: the stored tests reject every program but the reference"
            if result.ok
            else "no program could be judged"
        )
    saved = sum(bool(test.saved) for test in tests)
    action = f"{count_of(len(tests), 'new test')} would stop {'them' if broken > 1 else 'it'}"
    if saved:
        action = f"{count_of(saved, 'new test')} saved" + (f", of {len(tests)}" if saved < len(tests) else "")
    elif not result.interrupted and any(test.legality not in GUESSES for test in tests):
        action += ", and --save adds " + ("them" if tests[1:] else "it")
    is_guess = all(test.legality in GUESSES for test in tests)
    doubt = ", if these inputs are legal" if is_guess else ""
    return f"{stopped}the tests accept {count_of(broken, 'wrong program')}{doubt}; {action}"
