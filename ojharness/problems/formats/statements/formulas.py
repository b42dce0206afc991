"""Checking a formula, and rewriting it in what LaTeX with amsmath and amssymb sets. Nothing in it acts."""

import re

from ojharness.problems.formats.statements.formula_vocabulary import COMMANDS, INNER, OUTER, SYNONYMS

_TOKEN = re.compile(r"(?s)\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|.")
_ARGUMENTS = {
    **dict.fromkeys(("^", "_", r"\sqrt", r"\text", r"\overline", r"\pmod", r"\mathrm", r"\mathbb"), 1),
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\binom", r"\overset", r"\underset"), 2),
}
_OPENERS = {"}": "{", r"\right": r"\left"}


class BadFormula(Exception):
    """A formula cannot be set. Its message says why."""


def standard_formula(tex: str) -> str:
    """The same in plain amsmath, to stand between dollar signs."""
    tex = re.sub(r"\\label\{[^{}]*\}", "", tex)
    tex = re.sub(r"\\tag\*?\{([^{}]*)\}", r"\\qquad\\text{(\1)}", tex)  # LaTeX allows it only in a display.
    tex = re.sub(r"\\intertext(\{[^{}]*\})", r"\\text\1\\\\", tex)  # And this only in an outer environment.
    if "^^" in tex:  # TeX's way to spell any character, such as a backslash.
        raise BadFormula("it has ^^")
    pieces: list[str] = []
    unclosed: list[str] = []
    needs_rows = False
    for token in map(_standard_token, _TOKEN.findall(tex)):
        if token in ("{", r"\left") or token.startswith(r"\begin"):
            unclosed.append(token)
        elif token in _OPENERS or token.startswith(r"\end"):
            if not unclosed or unclosed.pop() != (_OPENERS.get(token) or token.replace("end", "begin", 1)):
                raise BadFormula(f"its {token} closes nothing")
        elif token == "&" and not any(one.startswith(r"\begin") for one in unclosed):
            token = r"\&"
        elif token == "$" and not unclosed:
            raise BadFormula("it has a stray $")
        needs_rows |= token == r"\\" and not unclosed
        pieces.append(token)
    if unclosed:
        raise BadFormula(f"its {unclosed[-1]} is never closed")
    tex = re.sub(r"\n\s*\n", "\n", "".join(pieces)).lstrip()
    _require_arguments(pieces)
    return rf"\begin{{gathered}}{tex}\end{{gathered}}" if needs_rows else tex


def _require_arguments(tokens: list[str]) -> None:
    """TeX stops where a command lacks an argument, or something has two exponents."""
    levels: list[list[str]] = [[]]  # The tokens within each open brace. A closed group is one of them.
    for token in filter(str.strip, ["{", *tokens, "}"]):
        if token == "{":
            levels.append([])
        elif token != "}":
            levels[-1].append(token)
        else:
            row = levels.pop()
            levels[-1].append("{}")
            for at, one in enumerate(row):
                count = _ARGUMENTS.get(one, 0)
                if len(given := row[at + 1 : at + 1 + count]) < count or {*given} & {"^", "_", "&", r"\\"}:
                    raise BadFormula(f"its {one} lacks an argument")
                if one in ("^", "_") and row[at + 2 : at + 3] == [one]:
                    raise BadFormula(f"it has {one} twice in a row, with no braces to group them")


def _standard_token(token: str) -> str:
    if match := re.fullmatch(r"\\(begin|end)\s*\{([^{}]*?)\*?\}", token):
        name = OUTER.get(match[2], match[2])
        if name not in INNER:
            raise BadFormula(f"the environment {name} is not known")
        return rf"\{match[1]}{{{name}}}"
    if token in ("%", "#"):
        return "\\" + token
    if token in ("\\", r"\(", r"\)", r"\[", r"\]", r"\begin", r"\end"):
        raise BadFormula(f"it has a stray {token}")
    if (name := token[1:]) in SYNONYMS:
        return f"{SYNONYMS[name]} "
    if name.isalnum() and name not in COMMANDS:
        raise BadFormula(f"{token} is not known")
    return token
