"""The main file as the judge compiles it: without comments, and without what an `#if` leaves out."""

import re
from typing import NamedTuple

from ojharness.model import MIB, Source
from ojharness.programs.families import with_literals_only

_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
_DEFINED = re.compile(r"(!|not\b)?\s*defined\s*\(?\s*(\w+)\s*\)?")
_PREDEFINED = ("ONLINE_JUDGE", "__GNUC__", "__linux__", "__unix__", "__cplusplus")


class ActiveCode(NamedTuple):
    """Lines keep their numbers."""

    text: str
    switches: dict[
        int, tuple[str, int]
    ]  # For a line that is in only by a macro of its own: that, and its line.

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


class _Branch(NamedTuple):
    """An open `#if`."""

    is_on: bool
    was_on: bool  # Whether this branch or an earlier one is.
    macros: list[str]


def main_text(source: Source) -> str:
    return dict(source.files)[source.main].read()[: MIB // 4].decode(errors="replace") if source.units else ""


def active_code(source: Source) -> ActiveCode:
    if source.language.family in ("python", "ruby"):
        return ActiveCode(re.sub(r"#.*", "", main_text(source)), {})
    defined, own = dict.fromkeys(_PREDEFINED, "1"), dict[str, int]()
    branches, kept, switches = list[_Branch](), [], {}
    for number, line in enumerate(with_literals_only(main_text(source)).split("\n"), 1):
        word, rest = found.groups() if (found := _DIRECTIVE.match(line)) else ("", "")
        _follow(branches, word, rest, defined)
        is_on = all(branch.is_on for branch in branches)
        kept.append(line if is_on else "")
        if is_on and word in ("define", "undef") and (macro := re.match(r"(\w+)\s*(.*)", rest)):
            own[macro[1]] = number
            defined.pop(macro[1], None)
            defined |= {macro[1]: macro[2].strip()} if word == "define" else {}
        if is_on and (name := next((name for one in branches for name in one.macros if name in own), None)):
            switches[number] = name, own[name]
    return ActiveCode("\n".join(kept), switches)


def _follow(branches: list[_Branch], word: str, rest: str, defined: dict[str, str]) -> None:
    macros = re.findall(r"\w+", rest)
    if word in ("if", "ifdef", "ifndef"):
        holds = _holds({"if": "", "ifdef": "defined ", "ifndef": "!defined "}[word] + rest, defined)
        branches.append(_Branch(holds, holds, macros))
    elif branches and word in ("elif", "else"):
        last = branches.pop()
        holds = not last.was_on and (word == "else" or _holds(rest, defined))
        branches.append(_Branch(holds, holds or last.was_on, last.macros + macros))
    elif branches and word == "endif":
        branches.pop()


def _holds(condition: str, defined: dict[str, str]) -> bool:
    """Only `||` and `&&` of plain terms are understood. Any other term counts as true."""

    def term(text: str) -> bool:
        if asked := _DEFINED.fullmatch(text):
            return (asked[2] in defined) != bool(asked[1])
        if plain := re.fullmatch(r"(!)?\s*(\w+)", text):
            value = plain[2] if plain[2].isdigit() or plain[2] == "true" else defined.get(plain[2], "0")
            return (value not in ("0", "false")) != bool(plain[1])
        return True

    return any(all(term(one.strip()) for one in either.split("&&")) for either in condition.split("||"))
