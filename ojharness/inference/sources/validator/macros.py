"""C++ source with its own macros expanded, as far as their definitions are sure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ojharness.inference.sources.validator.script import Unreadable

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)
    |R"\(.*?(?:\)"|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?
    |[0-9][\w.']*|\w+|[ \t]+|.""",
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = re.compile(r"#\s*define\s+(\w+)(\([^()]*\))?(.*)")
_DIRECTIVE = re.compile(r"#\s*(\w*)\s*(\w*)")
_MOST_TOKENS = 120_000  # That all expansions together may handle.


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


def expanded(source: str) -> str:
    """Expand a source's macros, and drop its comments and definitions.

    A macro that is defined under an `#if` is left as a name.
    """
    expander, depth = _Expander(), 0
    done: list[str] = []
    code: list[str] = []
    for line in _lines(source):
        text = "".join(line).strip()
        directive = _DIRECTIVE.match(text)
        if not directive:
            code += [*line, "\n"]
            continue
        done += expander.expand(code, frozenset())
        code = []
        if directive[1].startswith("if"):
            depth += 1
        elif directive[1] == "endif":
            depth -= 1
        if directive[1] in ("define", "undef"):
            expander.macros.pop(directive[2], None)
            definition = _DEFINITION.match(text)
            if not depth and definition and "#" not in definition[3]:
                parameters = re.findall(r"\w+|\.\.\.", definition[2]) if definition[2] else None
                expander.macros[definition[1]] = _Macro(parameters, _TOKEN.findall(definition[3].strip()))
        elif directive[1].startswith(("if", "el", "endif")):
            done.append(f"{text}\n")
    return "".join([*done, *expander.expand(code, frozenset())])


def _lines(source: str) -> Iterator[list[str]]:
    line: list[str] = []
    for token in _TOKEN.findall(source.replace("\\\n", "")):
        if token == "\n":
            yield line
            line = []
        else:
            line.append(" " if token.startswith(("//", "/*")) else token)
    yield line


class _Expander:
    """The macros that are defined so far."""

    def __init__(self) -> None:
        self.macros: dict[str, _Macro] = {}
        self._spent = 0

    def _spend(self, tokens: int) -> None:
        self._spent += tokens
        if self._spent > _MOST_TOKENS:
            raise Unreadable

    def expand(self, tokens: list[str], active: frozenset[str]) -> list[str]:
        """Expand the macros in some tokens, but not the `active` ones, whose bodies these tokens are in."""
        self._spend(len(tokens) + 1)
        done, at = [], 0
        while at < len(tokens):
            name, at = tokens[at], at + 1
            macro = self.macros.get(name)
            if not macro or name in active:
                done.append(name)
            elif macro.parameters is None:
                done += self.expand(macro.body, active | {name})
            elif found := self._arguments(tokens, at):
                arguments, at = found
                given = dict(
                    zip(macro.parameters, (self.expand(one, active) for one in arguments), strict=False)
                )
                self._spend(sum(len(given.get(token, ())) for token in macro.body))
                body = [part for token in macro.body for part in given.get(token, [token])]
                done += self.expand(body, active | {name})
            else:
                done.append(name)
        return done

    def _arguments(self, tokens: list[str], start: int) -> tuple[list[list[str]], int] | None:
        """The arguments of a call whose bracket is next, and the position after it. None if there is none."""
        arguments: list[list[str]] = []
        depth = 0
        for at in range(start, len(tokens)):
            self._spend(1)
            token = tokens[at]
            if not depth and token != "(":
                if not token.isspace():
                    break
                continue
            depth += (token == "(") - (token == ")")
            if not depth:
                return arguments, at + 1
            if depth == 1 and token in ("(", ","):
                arguments.append([])
            else:
                arguments[-1].append(token)
        return None
