"""Which of a student's files is the program."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ojharness.base.text import clip, natural_key
from ojharness.classroom.files import is_data
from ojharness.classroom.project import Project, is_set_aside
from ojharness.classroom.starter_files import digest_of, outline_of
from ojharness.classroom.versions import Version, version_of
from ojharness.classroom.work import Work
from ojharness.execution.programs.families import is_unit
from ojharness.execution.programs.languages import OTHER_LANGUAGES, Languages
from ojharness.execution.programs.sources import UnknownLanguage, detect_language
from ojharness.model import Language, Source
from ojharness.results import WorkStatus

MOST_TRIED = 8

_SCRIPTS = ("python", "javascript", "ruby")  # Any file can be run, so an entry point may only import.
_COPY = re.compile(r"(?i)(?<![^/])copy of (?=[^/]*$)|(?: -)? copy(?=\.\w+$)")
_LISTED = 5


class Candidate(NamedTuple):
    """A program that may be the one that the student meant."""

    name: str
    source: Source
    parts: set[str]
    is_starter: bool  # None of its files has been changed.
    rank: int = 0  # By upload and name, from 0. Equal where those do not tell two programs apart.


class Programs(NamedTuple):
    """The programs in one student's files."""

    status: WorkStatus
    message: str = ""  # Why there is none.
    candidates: Sequence[Candidate] = ()  # The likeliest first.
    rivals: Sequence[str] = ()  # The other programs.
    unread: Sequence[str] = ()  # Why files that may hold the program could not be read.
    untried: Sequence[str] = ()  # Why other programs are no candidates: their language, or their number.


class Calls(NamedTuple):
    """Which Python files a problem would call as functions."""

    is_offered_by: Callable[[bytes], bool]
    is_required: bool  # Whether only those count as programs.


class _Start(NamedTuple):
    """A file that a program may start in."""

    name: str
    project: Project
    parts: set[str]
    runs: bool
    is_starter: bool


def find_programs(
    work: Work,
    folder: str,
    titles: Collection[str],
    languages: Languages,
    dialect: Language | None = None,
    starter: Collection[str] = (),
    calls: Calls | None = None,
) -> Programs:
    """`folder` begins each program's path. `titles` are the names of the problem."""
    unknown: list[str] = []
    starts = _starts(work, languages, dialect, starter, calls, unknown)
    unread = list(work.troubles)
    last_upload = max((work.uploads[name] for name in work.sources), default=(False, 0))
    for name, reason in _unsupported(work, languages):
        (unread if work.uploads[name] > last_upload else unknown).append(reason)
    if not any(start.runs and not start.is_starter for start in starts):
        if unread or unknown:
            return Programs("unreadable", "; ".join([*unread, *unknown][:_LISTED]))
        unknown += _unopened(work, starter)
        if not starts:
            return Programs("unreadable", unknown[0]) if unknown else _without_sources(work)
    ranked = _ranked(starts, work, titles)
    tried = ranked[: MOST_TRIED if ranked[0][1].runs else 1]
    candidates = [
        Candidate(
            one.name, one.project.source(one.name, f"{folder}/{one.name}"), one.parts, one.is_starter, rank
        )
        for rank, one in tried
    ]
    if beyond := [one.name for _, one in ranked[len(tried) :] if one.runs]:
        unknown.append(f"only {MOST_TRIED} programs are tried, and not {listed(beyond)}")
    rivals = [one.name for one in starts if one.runs and not one.is_starter]
    return Programs("graded", "", candidates, rivals, unread[:_LISTED], unknown[:_LISTED])


def _ranked(starts: Sequence[_Start], work: Work, titles: Collection[str]) -> list[tuple[int, _Start]]:
    """The student's own programs, each with its rank: the latest upload first, and then by their names."""

    def own_name(start: _Start) -> str:
        """A copy stands for an original that is not there."""
        original = _COPY.sub("", start.name)
        return start.name if original in work.sources else original

    used = {part for one in starts if not is_set_aside(own_name(one)) for part in one.parts - {one.name}}
    outdated = _outdated([one.name for one in starts if one.runs])

    def naming(start: _Start) -> int:
        stem = _letters(version_of(Path(own_name(start)).stem).base)
        if stem == "main" or stem in map(_letters, titles):
            return 0
        return 1 if stem in ("solution", "sol", "solve") and start.name not in used else 2

    def standing(start: _Start) -> tuple[int, ...]:
        is_late, number = max(work.uploads[part] for part in start.parts)
        is_aside = is_set_aside(own_name(start)) and (naming(start) > 0 or "/" in start.name)
        return not is_late, -number, is_aside, start.name in outdated, naming(start), start.name in used

    kind = min((one.is_starter, not one.runs) for one in starts)
    standings = {one.name: standing(one) for one in starts if (one.is_starter, not one.runs) == kind}
    order = sorted(set(standings.values()))
    ranked = [(order.index(standings[one.name]), one) for one in starts if one.name in standings]
    return sorted(ranked, key=lambda pair: (pair[0], pair[1].name.count("/"), natural_key(pair[1].name)))


def _starts(
    work: Work,
    languages: Languages,
    dialect: Language | None,
    starter: Collection[str],
    calls: Calls | None,
    unknown: list[str],
) -> list[_Start]:
    projects: dict[str, Project] = {}
    given = {name for name, data in work.sources.items() if starter and digest_of(data) in starter}
    starts = []
    for name, data in work.sources.items():
        if not (languages.of_file(Path(name)) and data.strip()):
            continue
        try:
            is_dialect = dialect and is_unit(name, dialect)
            language = dialect if dialect and is_dialect else detect_language(Path(name), languages, data)
        except UnknownLanguage as error:
            unknown.append(str(error))
            continue
        project = projects.setdefault(language.id, Project(work.sources, language))
        is_script = language.family in _SCRIPTS
        parts = set(project.parts(name)[0].values()) if is_script or project.is_program(name) else {name}
        runs = any(map(project.is_program, parts if is_script else [name]))
        if calls:
            is_called = language.family == "python" and calls.is_offered_by(project.text(name).data)
            runs = is_called or (runs and not calls.is_required)
        starts.append(_Start(name, project, parts, runs, parts <= given))
    return starts


def _outdated(names: Sequence[str]) -> set[str]:
    """Those that are, or lie in, an earlier version of something: `try1/` beside `try2/`."""
    versions: dict[tuple[str, str], dict[str, Version]] = {}
    for path in {part for name in names for part in (name, *map(str, Path(name).parents[:-1]))}:
        version = version_of(Path(path).stem if path in names else Path(path).name)
        versions.setdefault((posixpath.dirname(path), version.base), {})[path] = version
    earlier = set()
    for alike in versions.values():
        # `part-1` and `part-2` are no versions, unless there is a plain `part` too.
        if not all(version.is_bare for version in alike.values()):
            last = max(version.order for version in alike.values())
            earlier |= {path for path, version in alike.items() if version.order < last}
    return {name for name in names if not earlier.isdisjoint((name, *map(str, Path(name).parents)))}


def _unsupported(work: Work, languages: Languages) -> Iterator[tuple[str, str]]:
    """Each of the other files that is plainly a program, with why it cannot be run."""
    for name in work.others:
        path = Path(name)
        if language := OTHER_LANGUAGES.get(path.suffix.lower()):
            yield name, f"{name}: {language} is not among our languages"
        elif path.suffix == ".ipynb" or (path.suffix == ".txt" and languages.of_file(path.with_suffix(""))):
            yield name, f"{name} is not saved as a source file"


def _unopened(work: Work, starter: Collection[str]) -> Iterator[str]:
    """Names the student's own documents, pictures and unknown files, any of which may show a program."""
    own = [name for name, size in work.others.items() if outline_of(name, size) not in starter]
    if names := [name for name in own if not is_data(name)]:
        yield f"{listed(names)} may hold a program, but not as a source file"


def _without_sources(work: Work) -> Programs:
    names = [f"{name} (empty)" if not data.strip() else name for name, data in work.sources.items()]
    names += work.others
    return Programs("no program", f"only {listed(names)}" if names else "there are no files")


def listed(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(clip(name, 200) for name in names[:_LISTED]) + rest


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
