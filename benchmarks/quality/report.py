"""Printing figures, comparisons and lists of programs."""

import statistics
from collections import defaultdict
from collections.abc import Sequence

from benchmarks.quality.comparison import WORSE, Difference, Pair, difference
from benchmarks.quality.figures import BROKEN, FIGURES, Estimate, estimate
from benchmarks.quality.problem_set import ALSO_RIGHT
from benchmarks.quality.records import Outcome, Record, Result
from benchmarks.quality.staging import WAYS


def print_figures(result: Result) -> None:
    records, settings = result.records, result.settings
    programs = {record.search.program: record.search.kind for record in records}
    kinds = list(programs.values())
    seeds = {record.search.seed for record in records}
    seconds = [record.seconds for record in records]
    print(
        f"{result.tree} on {settings.part}: wrong programs {len(kinds) - kinds.count(ALSO_RIGHT)}, "
        f"also right {kinds.count(ALSO_RIGHT)}, seeds {len(seeds)}, files {settings.files}\n"
        f"{len(records)} searches took {statistics.fmean(seconds):.2f} s each on average, "
        f"and {statistics.median(seconds):.2f} s in the median"
    )
    by_way = {way: own for way in WAYS if (own := [one for one in records if one.search.way == way])}
    rows = [[figure.name, *(_cell(estimate(figure, own)) for own in by_way.values())] for figure in FIGURES]
    _print_table(["mean ± noise", *by_way], rows)
    rows = []
    for kind in sorted(set(kinds) - {ALSO_RIGHT}):
        of_kind = [[one for one in own if one.search.kind == kind] for own in by_way.values()]
        rows.append([kind, str(kinds.count(kind)), *(_cell(estimate(BROKEN, own)) for own in of_kind)])
    _print_table([BROKEN.name, "programs", *by_way], rows)


def print_list(records: Sequence[Record]) -> None:
    """The searches that did not end as they should, with the seeds of each."""
    groups: defaultdict[tuple[str, str, str], list[Record]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.search.seed):
        hoped_for = Outcome.LEGAL if record.search.is_of_wrong_program else Outcome.NOTHING
        if record.outcome != hoped_for:
            what = "missed" if record.outcome == Outcome.NOTHING else record.outcome.value
            groups[record.search.program, record.search.way, what].append(record)
    print()
    for (program, way, what), group in sorted(groups.items()):
        first, seeds = group[0], " ".join(str(record.search.seed) for record in group)
        print(f"{program} ({first.search.kind}), {way}: {what}, seeds {seeds}")
        if first.excerpt:
            print(f"    {first.verdict} on {first.excerpt!r}")
        if first.message:
            print(f"    {first.message}")
        for assumption in first.assumes:
            print(f"    legal if {assumption}")


def print_comparison(before: Result, after: Result, pairs: Sequence[Pair]) -> bool:
    """Returns whether any figure is worse beyond the noise."""
    print(f"\nbefore: {before.tree}\nafter:  {after.tree}")
    print(f"{len(pairs)} of {len(after.records)} searches are in both results")
    print("files and bytes are those of the searches that broke the program on both sides")
    is_worse = False
    for way in WAYS:
        own = [(old, new) for old, new in pairs if new.search.way == way]
        differences = [found for figure in FIGURES if (found := difference(figure, own))]
        _print_table([way, "before", "after", "difference", ""], [_row(one) for one in differences])
        is_worse = is_worse or any(one.verdict == WORSE for one in differences)
    return is_worse


def _row(one: Difference) -> list[str]:
    return [one.figure.name, _cell(one.before), _cell(one.after), f"{one.change:+.1f}", one.verdict]


def _cell(value: Estimate | None) -> str:
    if value is None:
        return "-"
    return f"{value.mean:.1f}" if value.noise is None else f"{value.mean:.1f} ± {value.noise:.1f}"


def _print_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    print()
    for name, *cells in (head, *rows):
        padded = [cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True)]
        print("   ".join([name.ljust(widths[0]), *padded]).rstrip())
