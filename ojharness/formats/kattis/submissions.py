"""The example submissions of a 2025-09 package, with what submissions.yaml demands of them."""

import re
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError
from ojharness.formats.native.reader import read_spec
from ojharness.formats.solutions import AC, ANY, CRASHED, FOLDERS, TLE, WA, entries_of
from ojharness.model import Expectation, Solution, Verdict
from ojharness.programs.languages import Languages
from ojharness.programs.sources import load_source

_DEFAULTS = {
    **{
        name: FOLDERS[name]
        for name in ("accepted", "partially_accepted", "wrong_answer", "rejected", "brute_force")
    },
    "time_limit_exceeded": Expectation((TLE,), (AC, TLE), "TLE"),
    "run_time_error": Expectation(CRASHED, (AC, *CRASHED), "RTE"),
}
_DEMANDS = ("permitted", "required", "score", "message")
_ABOUT = ("language", "entrypoint", "authors", "model_solution", "use_for_time_limit")
_VERDICTS = {"AC": (AC,), "WA": (WA,), "TLE": (TLE,), "RTE": CRASHED}
_OPEN = Expectation(ANY, ANY, "any")


def load_submissions(folder: Path, languages: Languages, notes: list[str]) -> list[Solution]:
    config = folder / "submissions.yaml"
    rules = read_spec(config).fields() if config.is_file() else {}
    solutions = []
    for path in (path for inner in entries_of(folder) for path in entries_of(inner)):
        name, kind = path.relative_to(folder).as_posix(), path.parent.name
        matching = {glob: body.fields() for glob, body in rules.items() if re.fullmatch(_pattern(glob), name)}
        if kind not in _DEFAULTS and not matching:
            notes.append(f"skipped {path}: neither its folder nor submissions.yaml says what it must do")
            continue
        # The folder's own name overrides its defaults; every other glob adds demands.
        expectations = [_expectation(matching.get(kind, {}), _DEFAULTS.get(kind, _OPEN))]
        for glob, fields in matching.items():
            if glob != kind and fields.keys() & _DEMANDS:
                expectations.append(_expectation(fields, _OPEN))
            expectations += [
                _expectation(
                    body.fields((*_DEMANDS, "use_for_time_limit")), replace(_OPEN, tests=_pattern(tests))
                )
                for tests, body in fields.items()
                if tests not in _DEMANDS + _ABOUT
            ]
        about = {key: value for fields in matching.values() for key, value in fields.items()}
        try:
            language = languages.named(about["language"].text()) if "language" in about else None
            source = load_source(
                path, languages, language, entry=about["entrypoint"].text() if "entrypoint" in about else ""
            )
        except UsageError as error:
            notes.append(f"skipped {error}" if str(path) in str(error) else f"skipped {path}: {error}")
            continue
        never_slow = any(TLE not in one.permitted and not one.tests for one in expectations)
        use = about["use_for_time_limit"].text().lower() if "use_for_time_limit" in about else "true"
        lower_bound = use == "lower" or (never_slow and use == "true")
        demands = tuple(replace(one, every_test=True) for one in expectations)
        solutions.append(Solution(source, demands, sets_time_limit=lower_bound))
    return solutions


def _pattern(glob: str) -> str:
    """A glob matches a path or any folder above it."""
    pieces = (
        {"*": "[^/]*", "{": "(?:", "}": ")", ",": "|"}
        if glob.count("{") == glob.count("}") > 0
        else {"*": "[^/]*"}
    )
    return "(?:" + "".join(pieces.get(char) or re.escape(char) for char in glob.rstrip("/")) + ")(?:/.*)?"


def _expectation(fields: dict[str, Node], base: Expectation) -> Expectation:
    def verdicts(node: Node) -> tuple[Verdict, ...]:
        return tuple(verdict for item in node.one_or_more() for verdict in _VERDICTS[item.choice(_VERDICTS)])

    if "permitted" in fields:
        base = replace(base, permitted=verdicts(fields["permitted"]))
    if "required" in fields:
        label = " or ".join(item.text() for item in fields["required"].one_or_more())
        base = replace(base, required=verdicts(fields["required"]), label=label)
    if bounds := [item.number() for item in fields["score"].one_or_more()] if "score" in fields else []:
        base = replace(base, score=(bounds[0], bounds[-1]))
    return replace(base, message=fields["message"].text()) if "message" in fields else base
