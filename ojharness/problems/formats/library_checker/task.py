"""`task.md`: a statement in several languages, with macros for its headings and parameters."""

import re
from pathlib import Path

from ojharness.base.diagnostics import Diagnostics
from ojharness.problems.formats.library_checker.info import InfoFile

_LANGUAGE = re.compile(r"@\{lang\.(\w+)\}\n?")
_HEADINGS = {
    "en": {
        "statement": "Problem Statement",
        "constraints": "Constraints",
        "input": "Input",
        "output": "Output",
    },
    "ja": {"statement": "問題文", "constraints": "制約", "input": "入力", "output": "出力"},
}
_SAMPLES = re.compile(r"(?m)^#+ *@\{keyword\.sample\}.*|@\{example\.[^}]*\}")  # Ours come from the tests.


def languages_of(text: str) -> list[str]:
    return [code for code in dict.fromkeys(_LANGUAGE.findall(text)) if code != "end"] or ["en"]


def in_language(text: str, language: str, folder: Path) -> str:
    """As plain Markdown."""
    shared, *switches = _LANGUAGE.split(text)
    parts = [
        part for code, part in zip(switches[::2], switches[1::2], strict=True) if code in (language, "end")
    ]
    params = InfoFile(folder / "info.toml", Diagnostics()).info.params
    values = {f"param.{name}": _shown(value) for name, value in params.items()}
    values |= {f"keyword.{name}": words for name, words in _HEADINGS.get(language, _HEADINGS["en"]).items()}
    kept = _SAMPLES.sub("", shared + "".join(parts))
    return re.sub(r"@\{([\w.]+)\}", lambda macro: values.get(macro[1], macro[0]), kept)


def _shown(value: int | float | str) -> str:
    """A round number as a power of ten, as it would be written in a formula."""
    if match := re.fullmatch(r"([1-9])(0{5,})", str(value)):
        factor = "" if match[1] == "1" else rf"{match[1]} \times "
        return f"{factor}10^{{{len(match[2])}}}"
    return str(value)
