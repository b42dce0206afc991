"""Writing the new tests: among the problem's own where that is safe, and else elsewhere."""

import os
import posixpath
from collections.abc import Sequence
from pathlib import Path

from ojharness.base.atomic_files import AtomicFiles
from ojharness.commands.harden.hardener import Hardening
from ojharness.commands.harden.scopes import adds_points
from ojharness.model import Problem, Test
from ojharness.results import GUESSES
from ojharness.session import Session

_ELSEWHERE = Path("hardened")


def save_tests(session: Session, new: Sequence[Hardening]) -> None:
    """Write all that may be saved at once, and tell each where it lies."""
    problem = session.problem
    folder = _own_folder(problem)
    if obstacles := {one: cause for one in new if (cause := _obstacle(problem, one, folder is not None))}:
        session.note(*(f"a new test is not saved, since {cause}" for cause in obstacles.values()))
    if not (wanted := [one for one in new if one not in obstacles]):
        return
    if folder is None:
        session.note(
            f"tests can be added only to a spec or an unpacked Kattis package, so they are in {_ELSEWHERE}/"
        )
    elif (folder.parent / "generators/generators.yaml").is_file():
        session.note("list the new tests in generators/generators.yaml, or `bt generate` will remove them")
    for one in wanted if folder else ():
        if one.scope.group and one.scope.group.aggregate in ("sum", "avg"):
            session.note(
                f"the tests of {one.scope.name} share its points, so the score of any program that passes "
                "only some of them changes; `judge verify` shows those of the problem's own"
            )
    with AtomicFiles(folder or _ELSEWHERE) as atomic:
        names = [
            _free_name(atomic.folder, one.test, is_flat=not (folder or one.scope.group)) for one in wanted
        ]
        for one, name in zip(wanted, names, strict=True):
            assert one.test.answer
            atomic.add_test(name, one.test.input.read(), one.test.answer.read())
        atomic.commit()
    for one, name in zip(wanted, names, strict=True):
        one.saved = str(atomic.folder / f"{name}.in")


def _own_folder(problem: Problem) -> Path | None:
    """The folder under which the problem's tests have their names, if we may write there."""
    if problem.kind == "kattis" and not problem.archive:
        data = Path(problem.folders[0], "data")
        return data.relative_to(Path.cwd()) if data.is_relative_to(Path.cwd()) else data
    return Path(problem.tests_folder) if problem.tests_folder else None


def _obstacle(problem: Problem, new: Hardening, is_among_tests: bool) -> str:
    if new.legality in GUESSES:
        return "no contract, validator or generator vouches for its input; check it, and add it yourself"
    if new.test.answer is None:
        return "no right solution could answer it"
    if is_among_tests and new.scope.obstacle:
        return new.scope.obstacle
    if is_among_tests and (new.test.args or new.test.files):
        return "it would need the arguments or the files of another test"
    if is_among_tests and adds_points(problem, new.scope):
        return f"each test of {new.scope.name} has points of its own, so another would raise the total"
    return ""


def _free_name(folder: Path, test: Test, *, is_flat: bool) -> str:
    """Its own name, or one with a number where other content has taken that."""
    assert test.answer
    name = wanted = posixpath.basename(test.name) if is_flat else test.name
    contents, number = {".in": test.input.read(), ".ans": test.answer.read()}, 1
    while any(_holds_other(folder / f"{name}{ending}", data) for ending, data in contents.items()):
        number += 1
        name = f"{wanted}-{number}"
    return name


def _holds_other(path: Path, data: bytes) -> bool:
    return os.path.lexists(path) and not (path.is_file() and path.read_bytes() == data)
