"""Kattis/ICPC problem packages: legacy, 2025-09, and the drafts between them."""

import re
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.encodings import to_unix
from ojharness.base.text import decode
from ojharness.base.units import parse_seconds
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.formats.kattis.data import DataReader, substitute
from ojharness.formats.kattis.submissions import load_submissions
from ojharness.formats.native.reader import read_spec
from ojharness.formats.solutions import entries_of, load_solutions
from ojharness.model import MIB, Comparison, Files, Helper, Limits, Problem, Solution, Source, TimeInference
from ojharness.programs.languages import Languages
from ojharness.programs.source_files import visible_files
from ojharness.programs.sources import UnknownLanguage, load_source

_VERSIONS = ("legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09", "2025-09-draft")
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_LANGUAGE_FOLDERS = {"python3": ("python", "pypy"), "cpp": ("cpp", "cpp17", "cpp98")}
_QUICKEST_FIRST = ("cpp", "c", "python", "rust", "go")


def load_kattis(folder: Path, languages: Languages) -> Problem:
    spec = folder / "problem.yaml"
    fields = read_spec(spec).fields() if spec.exists() else {}
    version = (
        fields["problem_format_version"].choice(_VERSIONS) if "problem_format_version" in fields else "legacy"
    )
    legacy = version.startswith("legacy")
    types = _types(fields)
    notes: list[str] = []
    constants = _constants(fields.get("constants"))

    def helper(path: Path) -> Helper:
        source = _with_constants(load_source(_innermost(path), languages, trusted=True), constants)
        return Helper(source, "kattis", path.stem if path.is_file() else path.name)

    if legacy:
        custom = entries_of(folder / "output_validators") if "custom" in types else []
    else:
        custom = [path for path in [folder / "output_validator"] if path.is_dir()] or entries_of(
            folder / "output_validators"
        )
    checkers = tuple(map(helper, _programs(custom, languages)))
    if types & {"custom", "interactive"} and not checkers:
        raise UsageError(f"{spec}: it asks for a custom output validator, and the package has none")
    if "interactive" in types and len(checkers) > 1:
        raise UsageError(f"{folder}: an interactive problem must have exactly one output validator")
    validators = []
    for path in entries_of(folder / "input_validators") + entries_of(folder / "input_format_validators"):
        try:
            validators.append(helper(path))
        except UnknownLanguage as error:
            notes.append(f"skipped the input validator {error}")
    if (folder / "static_validator").exists():
        raise UsageError(f"{folder / 'static_validator'}: static validation is not supported")

    flags = fields.get("validator_flags")
    reader = DataReader(folder / "data", legacy, "scoring" in types, bool(checkers), flags, constants)
    scoring = reader.read()
    if legacy:
        solutions = load_solutions(folder / "submissions", languages, notes)
    else:
        solutions = load_submissions(folder / "submissions", languages, notes)
        solutions = [replace(one, source=_with_constants(one.source, constants)) for one in solutions]
    objectives = [fields[key].fields().get("objective") for key in ("grading", "scoring") if key in fields]
    lower_is_better = "min" in [objective.text() for objective in objectives if objective]
    if lower_is_better:
        notes.append("lower scores are better in this problem")
    uses_scores = "score" in types if legacy else "scoring" in types
    problem = Problem(
        id=folder.resolve().name,
        name=_in_english(fields.get("name")) or _title(_statement(folder)) or folder.resolve().name,
        kind="kattis",
        origin=_in_english(fields.get("source")),
        statement=_statement(folder),
        validators=tuple(validators),
        comparison=Comparison(ignore_case=True),
        checkers=() if "interactive" in types else checkers,
        interactor=checkers[0] if "interactive" in types else None,
        checker_scores=("unbounded" if reader.legacy_groups else "points") if uses_scores else "ignored",
        lower_is_better=lower_is_better,
        tests=tuple(reader.tests),
        scoring=scoring,
        reference=pick_reference(solutions),
        solutions=tuple(solutions),
        included=_included(folder / "include", constants),
        prefers_pypy=True,
        folders=(str(folder.resolve()),),
        notes=(*notes, *reader.notes),
    )
    return replace(problem, **_limits(folder, fields.get("limits"), legacy))


def pick_reference(solutions: list[Solution]) -> Source | None:
    """An accepted solution, in the language likeliest to be quick and installed."""
    accepted = [one.source for one in solutions if one.is_meant_to_pass]
    ranks = {name: rank for rank, name in enumerate(_QUICKEST_FIRST)}
    return min(accepted, key=lambda source: ranks.get(source.language.id, len(ranks)), default=None)


def _types(fields: dict[str, Node]) -> set[str]:
    types = set()
    for key, known in (("type", _TYPES), ("validation", (*_TYPES, "default", "custom", "score"))):
        for node in fields[key].one_or_more() if key in fields else ():
            for word in node.text().split():
                if word in ("multi-pass", "submit-answer"):
                    raise node.error(f"{word} problems are not supported")
                types.add(replace(node, value=word).choice(known))
    return types


def _limits(folder: Path, node: Node | None, legacy: bool) -> dict[str, Any]:
    fields = node.fields() if node else {}

    def number(name: str, default: float, among: dict[str, Node] = fields) -> float:
        return among[name].number(least=1e-3) if name in among else default

    seconds = parse_seconds(fields["time_limit"]) if "time_limit" in fields else None
    if seconds is None and (path := folder / ".timelimit").is_file():
        seconds = parse_seconds(Node(decode(to_unix(Blob.file(path).read())).strip()[:40], str(path), 1, 1))
    multipliers = fields["time_multipliers"].fields() if "time_multipliers" in fields else {}
    multiplier = number("time_multiplier", 5) if legacy else number("ac_to_time_limit", 2, multipliers)
    memory, output = number("memory", 2048), number("output", 8)
    helper_memory, helper_output = number("validation_memory", 2048), number("validation_output", 8)
    return {
        "limits": Limits(seconds or 1.0, int(memory * MIB), int(output * MIB)),
        "helper_limits": Limits(
            number("validation_time", 60), int(helper_memory * MIB), int(helper_output * MIB)
        ),
        "time_inference": None if seconds else TimeInference(multiplier, number("time_resolution", 1)),
    }


def _programs(paths: list[Path], languages: Languages) -> list[Path]:
    """Less stray headers and binaries. A program in a language we lack stays, to be refused."""
    strays = (".h", ".hpp", ".bin", ".exe", ".out", ".o", ".class", ".md", ".txt", "")
    return [path for path in paths if path.is_dir() or languages.of_file(path) or path.suffix not in strays]


def _innermost(path: Path) -> Path:
    inside = entries_of(path)
    return _innermost(inside[0]) if len(inside) == 1 and inside[0].is_dir() else path


def _constants(node: Node | None) -> dict[str, str]:
    constants: dict[str, str] = {}
    for name, value in node.fields().items() if node else ():
        forms = value.fields() if isinstance(value.value, dict) else {"value": value}
        constants |= {f"{name}.{form}": text.text() for form, text in forms.items()}
        if "value" in forms:
            constants[name] = forms["value"].text()
    return constants


def _substituted(files: Files, constants: dict[str, str]) -> Files:
    return tuple((name, Blob.of(substitute(blob.read(), constants), blob.name)) for name, blob in files)


def _with_constants(source: Source, constants: dict[str, str]) -> Source:
    return replace(source, files=_substituted(source.files, constants)) if constants else source


def _included(folder: Path, constants: dict[str, str]) -> tuple[tuple[str, Files], ...]:
    included = []
    for inner in entries_of(folder):
        files = tuple((path.relative_to(inner).as_posix(), Blob.file(path)) for path in visible_files(inner))
        included += [
            (id, _substituted(files, constants)) for id in _LANGUAGE_FOLDERS.get(inner.name, [inner.name])
        ]
    return tuple(included)


def _statement(folder: Path) -> Blob | None:
    found = [
        path
        for name in ("statement", "problem_statement")
        for path in sorted((folder / name).glob("problem*"))
        if path.suffix in (".md", ".tex")
    ]
    english = [path for path in found if path.stem in ("problem", "problem.en")]
    return Blob.file((english or found)[0]) if found else None


def _title(statement: Blob | None) -> str:
    title = re.search(r"\\problemname\{([^}]*)\}", decode(statement.read())) if statement else None
    return title[1] if title else ""


def _in_english(node: Node | None) -> str:
    """A name, which may be given for each language, or a source, which may be a list of records."""
    if node is None or isinstance(node.value, str):
        return node.text() if node else ""
    if isinstance(node.value, list):
        return ", ".join(map(_in_english, node.items()))
    fields = node.fields()
    return _in_english(fields.get("en") or fields.get("name") or next(iter(fields.values()), None))
