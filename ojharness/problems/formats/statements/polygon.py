"""Where a Polygon package keeps its statements, and the LaTeX that their loose parts make."""

import json
from collections.abc import Callable
from pathlib import Path

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError

_LANGUAGES = (
    "ar:arabic az:azerbaijani be:belarusian bg:bulgarian bn:bengali ca:catalan cs:czech da:danish de:german "
    "el:greek en:english es:spanish et:estonian fa:persian fi:finnish fr:french he:hebrew hi:hindi "
    "hu:hungarian hy:armenian id:indonesian is:icelandic it:italian ja:japanese ka:georgian kk:kazakh "
    "ko:korean ky:kyrgyz lt:lithuanian lv:latvian mk:macedonian mn:mongolian nl:dutch no:norwegian pl:polish "
    "pt:portuguese ro:romanian ru:russian sk:slovak sl:slovenian sr:serbian sv:swedish tg:tajik th:thai "
    "tr:turkish uk:ukrainian uz:uzbek vi:vietnamese zh:chinese hr:croatian"
)
LANGUAGE_CODES = {pair[3:]: pair[:2] for pair in _LANGUAGES.split()}
_SOURCES = (
    "statements/*/problem.tex",
    "statement-sections/*/legend.tex",
    "statements/*/problem-properties.json",
)
_SECTIONS = {"input": "InputFile", "output": "OutputFile", "interaction": "Interaction", "scoring": "Scoring"}


def polygon_statements(root: Path, diagnostics: Diagnostics) -> dict[str, Path]:
    """By language code, the best of the forms that the package has."""
    found: dict[str, Path] = {}
    for path in (path for source in _SOURCES for path in sorted(root.glob(source))):
        if code := LANGUAGE_CODES.get(path.parent.name.lower()):
            found.setdefault(code, path)
        elif not found:  # Polygon also offers the language "other". Any statement is better than none.
            found["und"] = path
        elif path.name == "problem.tex":
            diagnostics.note(f"the statement in '{path.parent.name}' is left out: we know no code for it")
    return found


def whole_statement(path: Path, load: Callable[[str], str]) -> str:
    """What problem.tex holds, or would hold. `load` reads a file of the same folder."""
    if path.name == "problem.tex":
        return load(path.name)
    if path.suffix == ".json":
        try:
            properties = json.loads(load(path.name))
            examples = [
                (test["inputFile"], test["outputFile"]) for test in properties.get("sampleTests") or []
            ]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UsageError("it is not the JSON that Polygon writes") from None
        parts = {name: value for name, value in properties.items() if isinstance(value, str)}
    else:
        names = [name for name in ("name", "legend", *_SECTIONS, "notes") if path.with_stem(name).is_file()]
        parts = {name: load(f"{name}.tex") for name in names}
        examples = [(answer.stem, answer.name) for answer in sorted(path.parent.glob("example.*.a"))]
    pieces = [rf"\problemname{{{parts.get('name', '')}}}", parts.get("legend", "")]
    pieces += [f"\\{command}\n{parts[name]}" for name, command in _SECTIONS.items() if parts.get(name)]
    pieces += [r"\Examples", *(rf"\exmpfile{{{given}}}{{{answer}}}" for given, answer in examples)]
    return "\n\n".join([*pieces, f"\\Note\n{parts['notes']}" if parts.get("notes") else ""])
