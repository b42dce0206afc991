"""Inference from examples alone. A layout is sought for a few of them, and then tried on the others."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ojharness.base.encodings import to_unix
from ojharness.base.text import count_of
from ojharness.errors import UsageError
from ojharness.inference.domains import Kind
from ojharness.inference.draft import Draft
from ojharness.inference.examples import LARGEST_READ, Example
from ojharness.inference.layout.layout_search import cheapest_layouts
from ojharness.inference.layout.ranking import best_layouts
from ojharness.inference.layout.refinements import refined
from ojharness.inference.layout.shapes import Layout, LineShape, ListShape, Rest, Until, nodes_in
from ojharness.inference.layout.walk import Misfit, Table, walk_file
from ojharness.inference.merge import merge
from ojharness.inference.outline import as_cases
from ojharness.inference.soundness import sound
from ojharness.inference.sources.tests.drafting import draft_of
from ojharness.inference.sources.tests.one_line_cases import Answered, are_cases
from ojharness.inference.sources.tests.survey import Survey

# How much is read, in bytes of plain rows. The first takes a fraction of a second.
QUICK, THOROUGH = 2_000_000, 400_000_000

_FIRST_EXAMPLES = 6  # The search for a layout starts with so many,
_MOST_ROUNDS = 8  # and is repeated at most so often, each time with one more that did not fit.
_SMALL = 3000  # Bytes: a layout is tried on all such files before anything is gathered.
_MOST_SMALL = 200
_DOUBTFUL_BYTES = 3000  # More examples than that leave no room for a rival layout.
_LARGEST_COMPARED = 50_000  # Bytes of an answer that is set against the rows of its input.
_FILE_COST = 5000  # What any file takes from the budget, beside its bytes and lines.


class NoLayout(UsageError):
    """The examples fit no layout that inference knows."""


class Inferred(NamedTuple):
    """Drafts that all read the same examples, the likeliest first."""

    drafts: list[Draft]
    close: int  # How many of the first are about equally likely.
    files: int  # How many were read whole.
    notes: list[str]
    unread: Sequence[str] = ()  # Stated constraints that the drafts lack.


def infer_drafts(
    examples: Sequence[Example], budget: int = QUICK, are_tests: bool = True, *, is_hasty: bool = False
) -> Inferred:
    """Infer the likeliest drafts for some legal inputs. Raises NoLayout.

    `budget` limits how much is read. `are_tests` says that the examples go to the bounds of the problem, as
    the files of one generator do not. A hasty search for the layout gives up after about a second's work.
    """
    ordered = _smallest_first(examples)
    if ordered[0].size > LARGEST_READ:
        raise NoLayout(f"even the smallest input, {ordered[0].name}, has over {LARGEST_READ >> 20} MB")
    small = [one for one in ordered[:_MOST_SMALL] if one.size <= _SMALL] or ordered[:1]
    lines = {one: one.lines() for one in small}
    if not any(lines.values()) and len(small) == len(ordered):
        raise NoLayout("the inputs are empty")
    chosen = small[:: max(len(small) // _FIRST_EXAMPLES, 1)][:_FIRST_EXAMPLES]
    for _ in range(_MOST_ROUNDS):
        layouts = _layouts_for(chosen, [lines[one] for one in chosen], is_hasty)
        if not layouts:
            break
        best, _ = layouts[0]
        misfit = next((one for one in small if not _fits(best, lines[one])), None)
        survey = Survey(best, len(ordered), are_tests)
        if misfit is None:
            misfit = _gather(survey, ordered, budget)
        if misfit is None:
            return _conclude(survey, layouts[1:], ordered, [(one, lines[one]) for one in small])
        chosen.append(misfit)
        lines[misfit] = misfit.lines()
    raise NoLayout(f"no layout fits {_in_words(chosen)}")


def draft_for(
    layout: Layout, examples: Sequence[Example], has_cases: bool, budget: int = QUICK, are_tests: bool = True
) -> Inferred | None:
    """Draft a given layout of a whole file, with what the examples suggest. None if one does not fit.

    With `has_cases`, a file that is nothing but one list and its count is framed as cases.
    """
    ordered = _smallest_first(examples)
    survey = Survey(layout, len(ordered), are_tests)
    if _gather(survey, ordered, budget):
        return None
    files = [one.blob.read() for one in ordered[:_MOST_SMALL] if one.size <= _SMALL]
    try:
        draft = sound(draft_of(survey, has_cases=has_cases), files)
    except UsageError:
        return None
    return Inferred([draft], 1, survey.files, [])


def _smallest_first(examples: Sequence[Example]) -> list[Example]:
    """Sort by size, without repeats: one test in several groups is no further evidence."""
    distinct = {one.blob.read() if one.size <= _SMALL else one: one for one in examples}
    return sorted(distinct.values(), key=lambda one: one.size)


def _in_words(chosen: Sequence[Example]) -> str:
    names = [one.name for one in chosen]
    if len(names) == 1:
        return names[0]
    others = names[0] if len(names) == 2 else f"the other inputs, such as {names[0]}"
    return f"both {names[-1]} and {others}"


def _layouts_for(
    examples: Sequence[Example], lines: list[list[bytes]], is_hasty: bool
) -> list[tuple[Layout, bool]]:
    """The layouts that fit, the best first, each with whether it is about as likely as the best."""
    found = [(cost, layout) for cost, layout in cheapest_layouts(lines, is_hasty=is_hasty) if layout]
    answers = [one.answer_lines() for one in examples]
    ranked = best_layouts(found, lines, answers) if found else []
    return [(refined(layout, lines), is_close) for layout, is_close in ranked]


def _fits(layout: Layout, lines: list[bytes]) -> bool:
    try:
        walk_file(layout, lines)
    except Misfit:
        return False
    return True


def _gather(survey: Survey, ordered: Sequence[Example], budget: int) -> Example | None:
    """Read as much as the budget allows. Returns an example that does not fit, if it meets one."""
    for one in ordered:
        is_due = one.is_required or not survey.files
        if one.size <= (LARGEST_READ if is_due else min(budget, LARGEST_READ)):
            lines = one.lines()
            cost = _FILE_COST + one.size + len(lines) * survey.line_cost
            is_due |= cost <= budget
            budget -= cost if is_due else one.size
            if is_due:
                try:
                    survey.see_file(lines)
                except Misfit:
                    return one
                continue
        if line := one.first_line():
            survey.see_first_line(line)
    return None


def _conclude(
    survey: Survey,
    rivals: list[tuple[Layout, bool]],
    ordered: Sequence[Example],
    small: Sequence[tuple[Example, list[bytes]]],
) -> Inferred:
    """Make the drafts of a finished survey: its own, and if the examples are few, those of rival layouts."""
    files = [one.blob.read() for one, _ in small if one.size <= _SMALL]
    try:
        drafts = [sound(draft_of(survey, has_cases=_has_cases(survey.layout, small)), files)]
    except UsageError as error:
        raise NoLayout(f"a contract cannot describe the inputs ({error})") from None
    close = 1
    leaves_doubt = sum(one.size for one in ordered) <= _DOUBTFUL_BYTES and len(small) == len(ordered)
    for layout, is_close in rivals if leaves_doubt else ():
        rival = Survey(layout, len(ordered), survey.shows_bounds)
        if not _gather(rival, ordered, QUICK):
            with suppress(UsageError):
                drafts.append(sound(draft_of(rival, has_cases=_has_cases(layout, small)), files))
                if is_close:
                    close += 1
    if better := _with_all_lengths(drafts):
        close += drafts.index(better) >= close
        drafts = [better, *(draft for draft in drafts if draft is not better)]
    notes = []
    if survey.files < len(ordered):
        skipped = count_of(len(ordered) - survey.files, "large input")
        notes.append(f"{skipped} went unread but for the first line, so some bounds may be too low")
    if _is_plain_text(survey):
        notes.append("no structure was found, so the input is taken for lines of text")
    return Inferred(drafts, close, survey.files, notes)


def _with_all_lengths(drafts: Sequence[Draft]) -> Draft | None:
    """A rival in which a formula gives the length of each word, where the first draft lacks some.

    Two grids of n and m rows fit in either order, but only one order explains the widths of both.
    """
    if not drafts[1:]:
        return None
    words, measured = _words_in(drafts[0])
    if not 0 < measured < words:
        return None
    return next((draft for draft in drafts[1:] if _words_in(draft) == (words, words)), None)


def _words_in(draft: Draft) -> tuple[int, int]:
    """How many names hold words, and how many of those have a formula for their exact length."""
    words = [domain for domain in merge(draft).values.values() if domain.kind is Kind.WORD]
    return len(words), sum(word.is_exact and bool(word.ends["high"].formulas) for word in words)


def _has_cases(layout: Layout, small: Sequence[tuple[Example, list[bytes]]]) -> bool:
    """Whether the file's one list is its cases. It is, if each row seems to get an answer of its own."""
    framed = as_cases(layout)
    if not framed:
        return False
    cases, _ = framed
    rows, is_telling = cases.rows, False
    if rows.row and cases.counter:
        return are_cases(_answered(small))
    for example, lines in small:
        tables: list[Table] = []
        walk_file(layout, lines, tables.append)
        count = next(table.rows for table in tables if table.name == rows.name)
        if (answers := example.answer_lines()) is not None:
            if answers < count:
                return False
            is_telling = True
    return is_telling or (not rows.row and rows.extent != Until())


def _answered(small: Sequence[tuple[Example, list[bytes]]]) -> list[Answered]:
    """The rows that follow the count of each example, with its answer if that is known."""
    return [
        Answered.of(lines[1:], to_unix(example.answer.read()))
        for example, lines in small
        if example.answer and example.answer.size <= _LARGEST_COMPARED
    ]


def _is_plain_text(survey: Survey) -> bool:
    """Whether the layout ends in a list of lines of free text, which would fit any file."""
    lines = [node for node in nodes_in(survey.layout) if isinstance(node, LineShape)]
    texts = [line.run for line in lines if line.run and isinstance(line.run.extent, Rest)]
    last = survey.layout[-1]
    is_listed = isinstance(last, ListShape) and last.row == lines[-1] and not last.picture
    return (
        is_listed
        and lines[-1].run in texts
        and not lines[-1].head
        and (survey.columns[texts[-1].name].is_number is False)
    )
