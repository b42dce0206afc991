"""Which files of a class's repositories are those that every student was given."""

import contextlib
import hashlib
import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from ojharness.base.encodings import to_unix
from ojharness.classroom.files import Entry
from ojharness.classroom.work import Work, within_limits
from ojharness.errors import JudgeError
from ojharness.execution.programs.languages import Languages
from ojharness.model import Problem

STARTER_NAME = re.compile(r"(?i)(?:.*[-_])?(?:starter|template|skeleton)(?:[-_](?:code|files|repo))?")

_NEARLY_ALL = 0.75
_MOST_COMMITS, _MOST_FILES, _MOST_BYTES = 2000, 5000, 1 << 20
_EARLY_COMMITS = 100
_CLASSROOM = b"github-classroom"  # The author of the commits that set a repository up.

_Found = TypeVar("_Found")


class _Contents(NamedTuple):
    """The digests of one repository's files."""

    sources: set[str]
    others: set[str]


def digest_of(source: bytes) -> str:
    """A checkout on Windows has other line ends."""
    return hashlib.sha256(to_unix(source).strip()).hexdigest()[:16]


def outline_of(name: str, size: int) -> str:
    """Stands for the digest of a file that is no source, and so is never read."""
    return f"{size} {name}"


def drop_problems_own(work: Work, problem: Problem) -> None:
    """A repository may hold a copy of the problem, whose solutions are not the student's."""
    if not work.others:  # Such as its tests.
        return
    for source in filter(None, (problem.reference, *(one.source for one in problem.solutions))):
        path = Path(os.path.abspath(source.path))
        place = f"/{path.name}/" if path.stem == "reference" else f"/{path.parent.name}/{path.name}/"
        for name in [name for name in work.sources if place in f"/{name}/"]:
            if digest_of(work.sources[name]) in (digest_of(blob.read()) for _, blob in source.files):
                del work.sources[name]


def starter_digests(
    repositories: Sequence[Entry], given: Sequence[Entry], languages: Languages
) -> frozenset[str]:
    """From the starter repository, from the history that the others share, and from what none has changed."""
    contents = [_contents_of(entry, languages) for entry in repositories]
    owned = [one.sources for one in contents]
    least = max(2, _NEARLY_ALL * len(repositories))
    common = _common(owned, least)
    # If few have written anything else, then that is the solution, and the class has copied it.
    if 2 * sum(bool(digests - common) for digests in owned) < len(owned):
        common.clear()
    common |= _common([one.others for one in contents], least)
    stated = (digests for entry in given for digests in _contents_of(entry, languages))
    return frozenset(common.union(*stated, _in_history(repositories, owned, least)))


def _common(owned: Sequence[set[str]], least: float) -> set[str]:
    counts = Counter(digest for digests in owned for digest in digests)
    return {digest for digest, count in counts.items() if count >= least}


def _contents_of(entry: Entry, languages: Languages) -> _Contents:
    def read() -> list[_Contents]:
        work = Work(entry.files, languages)
        others = {outline_of(name, size) for name, size in work.others.items()}
        return [_Contents(set(map(digest_of, work.sources.values())), others)]

    return next(iter(_if_within_limits(read)), _Contents(set(), set()))


def _if_within_limits(read: Callable[[], Iterable[_Found]]) -> list[_Found]:
    """A repository that is damaged or past the limits tells nothing. Its own row says why."""
    try:
        return within_limits(lambda: list(read()))
    except JudgeError:
        return []


def _in_history(repositories: Sequence[Entry], owned: Sequence[set[str]], least: float) -> set[str]:
    holders: dict[bytes, list[tuple[Path, set[str]]]] = {}
    by_classroom: set[bytes] = set()
    for entry, digests in zip(repositories, owned, strict=True):
        if entry.place and (entry.place / ".git").is_dir():
            for tree, is_classrooms in _early_trees(entry.place):
                holders.setdefault(tree, []).append((entry.place, digests))
                by_classroom |= {tree} if is_classrooms else set()
    starter: set[str] = set()
    for tree, held in holders.items():
        # Anybody can sign a commit with any name, so one repository speaks only for a class of one.
        if len(held) >= least or (tree in by_classroom and len(held) >= min(2, len(repositories))):
            digests = _digests_in_tree(held[0][0], tree)
            if tree in by_classroom or any(now - digests for _, now in held):
                starter |= digests
    return starter


def _early_trees(folder: Path) -> list[tuple[bytes, bool]]:
    """Each with whether GitHub Classroom made it. Git is not run, since a repository can set it commands."""
    from dulwich.repo import Repo

    def read() -> Iterable[tuple[bytes, bool]]:
        trees: dict[bytes, bool] = {}
        with contextlib.suppress(Exception), Repo(str(folder)) as repository:  # A damaged one tells nothing.
            commits = [step.commit for step in repository.get_walker(max_entries=_MOST_COMMITS)]
            for commit in commits[-_EARLY_COMMITS:]:
                # Its later commits, such as one for a deadline, hold the student's work.
                is_setup = commit.author.startswith(_CLASSROOM) and not commit.parents
                trees[commit.tree] = trees.get(commit.tree, False) or is_setup
        return trees.items()

    return _if_within_limits(read)


def _digests_in_tree(folder: Path, tree: bytes) -> set[str]:
    from dulwich.object_store import iter_tree_contents
    from dulwich.objects import S_ISGITLINK, ObjectID
    from dulwich.repo import Repo

    def read() -> list[str]:
        with contextlib.suppress(Exception), Repo(str(folder)) as repository:
            listed = itertools.islice(
                iter_tree_contents(repository.object_store, ObjectID(tree)), _MOST_FILES
            )
            blobs = (repository[one.sha].as_raw_string() for one in listed if not S_ISGITLINK(one.mode))
            return [digest_of(data) for data in blobs if len(data) <= _MOST_BYTES]
        return []

    return set(_if_within_limits(read))
