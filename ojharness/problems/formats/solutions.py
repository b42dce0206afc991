"""Solutions filed by the verdict that they must get."""

from pathlib import Path

from ojharness.base.boundary import require_inside
from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import is_litter
from ojharness.execution.programs.sources import load_source
from ojharness.model import Expectation, Solution, Verdict

AC, WA, TLE, MLE, OLE, RTE = Verdict.AC, Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RTE
REJECTED = (WA, TLE, MLE, OLE, RTE)
ANY = (AC, *REJECTED)
CRASHED = (RTE, MLE, OLE)  # Packages have no verdicts of their own for the last two.

ACCEPTED = Expectation((AC,), (AC,), "AC")

# Our own folders, and those of legacy Kattis packages.
FOLDERS = {
    "accepted": ACCEPTED,
    "partially_accepted": Expectation(ANY, ANY, "partial", partial=True),
    "wrong_answer": Expectation((WA,), (AC, WA), "WA"),
    "time_limit_exceeded": Expectation((TLE,), (AC, WA, TLE), "TLE"),
    "memory_limit_exceeded": Expectation((MLE,), (AC, WA, MLE), "MLE"),
    "output_limit_exceeded": Expectation((OLE,), (AC, WA, OLE), "OLE"),
    "run_time_error": Expectation(CRASHED, ANY, "RTE"),
    "rejected": Expectation(REJECTED, ANY, "rejected"),
    "brute_force": Expectation((TLE, *CRASHED), (AC, TLE, *CRASHED), "TLE or RTE"),
}


def expectation_for(path: str) -> Expectation:
    """AC, unless the folder that a file sits in says otherwise."""
    return FOLDERS.get(Path(path).absolute().parent.name, ACCEPTED)


def entries_of(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    require_inside(folder)
    return sorted(
        path for path in folder.iterdir() if not is_litter(path.name) and not path.name.startswith("-")
    )


def load_solutions(folder: Path, languages: Languages, diagnostics: Diagnostics) -> list[Solution]:
    """Each file or folder in each verdict's folder is one program."""
    solutions = []
    for name, expectation in FOLDERS.items():
        for path in entries_of(folder / name):
            try:
                source = load_source(path, languages)
            except UsageError as error:
                diagnostics.warning(f"skipped {error}")
            else:
                solutions.append(Solution(source, (expectation,), sets_time_limit=name == "accepted"))
    for path in entries_of(folder):
        if path.is_dir() and path.name not in FOLDERS:
            diagnostics.warning(f"skipped {path}: not the name of a verdict's folder")
    return solutions
