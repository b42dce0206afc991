"""The main file as the judge compiles it: without comments, and without what an `#if` leaves out."""

import re
from typing import NamedTuple

from ojharness.execution.programs.families import with_literals_only
from ojharness.model import MIB, Source

_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*)")
_DEFINED = re.compile(r"(!|not\b)?\s*defined\s*\(?\s*(\w+)\s*\)?")
_OPENINGS = {"if": "", "ifdef": "defined ", "ifndef": "!defined "}
_PREDEFINED = ("ONLINE_JUDGE", "__GNUC__", "__linux__", "__unix__", "__cplusplus")


class ActiveCode(NamedTuple):
    """Lines keep their numbers."""

    text: str
    # For a line that is in only by a macro that the file sets: that macro, and the line that does.
    switches: dict[int, tuple[str, int]]

    def line_of(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1


class _Branch(NamedTuple):
    """An open `#if`, or the file itself."""

    is_on: bool  # With all that it lies in.
    is_decided: bool  # Whether no later branch of this `#if` can be on.
    switch: tuple[str, int] | None


def main_text(source: Source) -> str:
    return (
        dict(source.files)[source.own_main].read()[: MIB // 4].decode(errors="replace")
        if source.units
        else ""
    )


def active_code(source: Source) -> ActiveCode:
    if source.language.family in ("python", "ruby"):
        return ActiveCode(re.sub(r"#.*", "", main_text(source)), {})
    defined, own = dict.fromkeys(_PREDEFINED, "1"), dict[str, int]()
    for flag in source.language.compile:
        if flag.startswith("-U"):
            defined.pop(flag[2:], None)
        elif re.fullmatch(r"-D\w+", flag):
            defined[flag[2:]] = "1"
    branches, kept, switches = [_Branch(True, True, None)], [], {}
    for number, line in enumerate(with_literals_only(main_text(source)).split("\n"), 1):
        word, rest = found.groups() if (found := _DIRECTIVE.match(line)) else ("", "")
        _follow(branches, word, rest, defined, own)
        is_on, _, switch = branches[-1]
        kept.append(line if is_on else "")
        if is_on and word in ("define", "undef") and (macro := re.match(r"(\w+)\s*(.*)", rest)):
            own[macro[1]] = number
            defined.pop(macro[1], None)
            defined |= {macro[1]: macro[2].strip()} if word == "define" else {}
        if switch:
            switches[number] = switch
    return ActiveCode("\n".join(kept), switches)


def _follow(
    branches: list[_Branch], word: str, rest: str, defined: dict[str, str], own: dict[str, int]
) -> None:
    if word in _OPENINGS:
        before = branches[-1]._replace(is_decided=not branches[-1].is_on)
    elif word in ("elif", "else", "endif") and len(branches) > 1:
        before = branches.pop()
    else:
        return
    if word != "endif":
        holds = not before.is_decided and (word == "else" or _holds(_OPENINGS.get(word, "") + rest, defined))
        switch = next(((name, own[name]) for name in re.findall(r"\w+", rest) if name in own), before.switch)
        branches.append(_Branch(holds, holds or before.is_decided, switch))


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
