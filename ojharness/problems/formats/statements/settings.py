"""Gives a problem the limits and the comparison that its statement states, where nothing else does."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from ojharness.base.text import clip
from ojharness.base.units import show_bytes, show_seconds
from ojharness.model import Problem, Prose, Setting, UnreadSetting
from ojharness.problems.formats.statements.output_rules import OutputRules, output_rules
from ojharness.problems.free_choice import free_choice_in, small_answers

# Unless a statement says to print it, a -1 in an answer is a value like any other.
_PRINT_MINUS_ONE = re.compile(r"(?i)(?:print|output|输出)[^.]{0,60}[-\u2212] ?1\b|[-\u2212]1\W{0,3}[をと]")


def with_settings_of(prose: Prose, problem: Problem, unstated: Collection[Setting]) -> Problem:
    """A note says what was taken."""
    limits, taken = problem.limits, []
    if "time" in unstated and prose.time_s:
        limits = replace(limits, time_s=prose.time_s)
        taken.append(f"the time limit of {show_seconds(prose.time_s)}")
    if "memory" in unstated and prose.memory_bytes:
        limits = replace(limits, memory_bytes=prose.memory_bytes)
        taken.append(f"the memory limit of {show_bytes(prose.memory_bytes)}")
    if "files" in unstated and any(prose.io_files):
        problem = replace(problem, io_files=prose.io_files, io_files_are_optional=True)
        taken.append(f"the use of {' and '.join(filter(None, prose.io_files))}")
    rules = output_rules(prose)
    if rules.is_interactive and not (problem.interactor or problem.is_package):
        problem = _refused_as_interactive(problem, prose)
    elif "checker" in unstated:
        rules = rules if "tolerance" in unstated else rules._replace(tolerance=None)
        own = problem.comparison  # Flags may have changed it already.
        ignores_case, tolerance = own.ignore_case or rules.ignores_case, own.tolerance or rules.tolerance
        comparison = replace(own, ignore_case=ignores_case, tolerance=tolerance)
        if rules.free_choice:
            reason = f'{prose.name} says "{clip(rules.free_choice, 160)}"'
            choice = free_choice_in(reason, small_answers(problem.tests))
            if not any(_PRINT_MINUS_ONE.search(passage.text) for passage in prose.passages):
                choice = replace(choice, nones=tuple(word for word in choice.nones if word != b"-1"))
            comparison = replace(comparison, free_choice=choice)
        problem = replace(problem, comparison=comparison)
        taken += _in_words(rules)
    if taken:
        problem = problem.with_notes(f"taken from {prose.name}: {', '.join(taken)}")
    return replace(problem, limits=limits, unstated=("checker",) if "checker" in unstated else ())


def _refused_as_interactive(problem: Problem, prose: Prose) -> Problem:
    """Its samples are two sides of a conversation. Judged as tests, they would fail right programs."""
    cause = (
        f"{prose.name} describes an interactive problem, which needs a spec that names an interactor, "
        "or a folder of hidden inputs with --interactor PROGRAM"
    )
    return replace(
        problem, test_faults=(cause,), unread_settings=(*problem.unread_settings, UnreadSetting(cause, ()))
    )


def _in_words(rules: OutputRules) -> list[str]:
    words = []
    tolerance = rules.tolerance
    if tolerance and tolerance.absolute and tolerance.relative and tolerance.absolute != tolerance.relative:
        words.append(f"a tolerance of {tolerance.absolute:g} (absolute) or {tolerance.relative:g} (relative)")
    elif tolerance:
        kinds = ["absolute"] * bool(tolerance.absolute) + ["relative"] * bool(tolerance.relative)
        words.append(f"a tolerance of {tolerance.absolute or tolerance.relative:g} ({' or '.join(kinds)})")
    if rules.ignores_case:
        words.append("that letter case does not matter")
    if rules.free_choice:
        words.append("that several outputs may be right")
    return words
