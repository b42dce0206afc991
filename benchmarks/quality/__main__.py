"""`python -m benchmarks.quality`: how many faults `judge stress` finds, how soon, and how small."""

import argparse
import compileall
import contextlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.quality import problem_set, records, report
from benchmarks.quality.comparison import pair_up, require_same_budget
from benchmarks.quality.judges import THIS_TREE, Judges
from benchmarks.quality.problem_set import HELD_OUT, PROBLEMS, TUNING, BenchmarkError, Program
from benchmarks.quality.records import Result, Settings
from benchmarks.quality.searches import measure, plan_searches
from benchmarks.quality.soundness import faults_in
from benchmarks.quality.staging import WAYS

_SEEDS = 3


def main(words: Sequence[str]) -> int:
    given = _parser().parse_args(words)
    compileall.compile_dir(THIS_TREE / "ojharness", quiet=2)  # The judge starts interpreters of its own.
    try:
        with contextlib.closing(Judges(given.jobs, given.timeout)) as judges:
            return _check(judges, given) if given.check else _report(judges, given)
    except BenchmarkError as error:
        print(f"quality: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    add = parser.add_argument
    problems = parser.add_mutually_exclusive_group().add_argument
    problems("folder", nargs="?", type=Path, metavar="FOLDER", help="other problems of the same layout")
    problems("--part", choices=(TUNING, HELD_OUT), help="which of our problems (tuning)")
    problems("--load", type=Path, metavar="FILE", help="report a saved result in place of measuring one")
    add("--ways", type=_ways, default=WAYS, help=f"some of {','.join(WAYS)}")
    add("--seeds", type=_positive, metavar="N", help=f"use the seeds 1 to N ({_SEEDS})")
    add("--files", type=_positive, default=1000, metavar="N", help="new files in a search (1000)")
    add("--only", metavar="PATTERN", help="a KIND, or a glob for a part of PROBLEM/wrong/FAULT.py")
    add("--quick", action="store_true", help="one seed, and a fixed subset of the programs")
    add("--jobs", type=_positive, default=_cores(), metavar="N", help="searches at once (the cores)")
    add("--shrink-time", type=float, default=60.0, metavar="SECONDS", help="for each search (60)")
    add("--timeout", type=float, default=600.0, metavar="SECONDS", help="when a search counts as hung (600)")
    add("--tree", type=Path, default=THIS_TREE, metavar="DIR", help="the checkout to measure (this one)")
    add("--save", type=Path, metavar="FILE", help="keep every search's record, and resume from them")
    add("--against", type=Path, metavar="DIR_OR_FILE", help="compare with a checkout or a saved result")
    add("--list", action="store_true", help="name the searches that missed, failed or were illegal")
    add("--check", action="store_true", help="only check that the problems are sound")
    return parser


def _ways(text: str) -> list[str]:
    if unknown := set(text.split(",")) - set(WAYS):
        raise argparse.ArgumentTypeError(f"no way is called '{unknown.pop()}'")
    return text.split(",")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, and at least 1")
    return int(text)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _check(judges: Judges, given: argparse.Namespace) -> int:
    programs, faults = _programs(given), 0
    for fault in faults_in(judges, programs):
        print(fault, flush=True)
        faults += 1
    print(f"programs checked: {len(programs)}, faults: {faults}")
    return 1 if faults else 0


def _report(judges: Judges, given: argparse.Namespace) -> int:
    loaded = records.load(given.load) if given.load else None
    if given.list and (loaded.settings.part if loaded else _folder(given).name) == HELD_OUT:
        raise BenchmarkError("--list is not for held_out: nothing may be tuned on those programs")
    before = None
    if given.against and given.against.is_dir():
        if loaded:
            raise BenchmarkError("--load is compared with a saved result, not with a checkout")
        file = given.save and given.save.with_suffix(".against.json")
        _require_checkout(given.tree)  # Before the long wait, and not after it.
        before = _measure(judges, given, given.against, file)
    elif given.against:
        before = records.load(given.against)
        require_same_budget(before, loaded.settings.files if loaded else given.files)
    after = loaded or _measure(judges, given, given.tree, given.save)
    report.print_figures(after)
    if given.list:
        report.print_list(after.records)
    return 1 if before and report.print_comparison(before, after, pair_up(before, after)) else 0


def _measure(judges: Judges, given: argparse.Namespace, tree: Path, file: Path | None) -> Result:
    _require_checkout(tree)
    digest = problem_set.digest_of(tree / "ojharness")
    settings = Settings(digest, _folder(given).name, given.files, given.shrink_time, given.timeout)
    seeds = given.seeds or (1 if given.quick else _SEEDS)
    return measure(judges, tree.resolve(), settings, plan_searches(_programs(given), given.ways, seeds), file)


def _require_checkout(tree: Path) -> None:
    """Python would otherwise find an installed judge, and that would be measured."""
    if not (tree / "ojharness" / "__init__.py").is_file():
        raise BenchmarkError(f"{tree} is no checkout: it has no ojharness/")


def _folder(given: argparse.Namespace) -> Path:
    return Path(given.folder or PROBLEMS / (given.part or TUNING)).resolve()


def _programs(given: argparse.Namespace) -> list[Program]:
    programs = problem_set.read_programs(_folder(given))
    if given.quick:
        programs = problem_set.quick_subset(programs)
    if given.only:
        programs = problem_set.matching(programs, given.only)
    if not programs:
        raise BenchmarkError(f"no program in {_folder(given)} is selected")
    return programs


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
