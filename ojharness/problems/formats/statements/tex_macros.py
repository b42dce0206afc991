"""A statement's own macros and conditions, which are expanded as its tokens are read."""

import operator
import re
from collections.abc import Container
from typing import NamedTuple

from ojharness.errors import UsageError
from ojharness.problems.formats.statements.tex_tokens import TokenStream, spell

DEFINITIONS = {
    f"\\{name}"
    for name in (
        *("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"),
        *("def", "gdef", "edef", "xdef"),
        *("newenvironment", "renewenvironment", "DeclareMathOperator", "DeclarePairedDelimiter", "newif"),
        *("NewDocumentCommand", "RenewDocumentCommand", "let", "LetLtxMacro", "NewCommandCopy"),
    )
}

_MOST_EXPANDED = 500_000  # Tokens. A macro that calls itself would never end.
_CONDITIONS = (r"\iftrue", r"\iffalse", r"\ifmmode", r"\ifdefined", r"\ifx", r"\ifnum")
_RELATIONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


class Primitive(str):
    """A command in the meaning that LaTeX gives it, however the statement redefines its name."""


class Macro(NamedTuple):
    """What a command stands for."""

    body: list[str]
    # For each argument, the tokens that end it. With none, it is a group or one token.
    arguments: tuple[list[str], ...] = ()
    default: list[str] | None = None  # With one, the first argument is optional.
    prefix: tuple[str, ...] = ()  # What must come before the first argument.


_PREDEFINED = {
    **dict.fromkeys((r"\begingroup", r"\bgroup"), Macro(["{"])),
    **dict.fromkeys((r"\endgroup", r"\egroup"), Macro(["}"])),
    r"\ifplastex": Macro([r"\iffalse"]),
}


class MacroStream(TokenStream):
    """A stream in which no macro is left by the time that it is taken. LaTeX itself has those `built_in`."""

    def __init__(self, tokens: list[str], built_in: Container[str] = ()) -> None:
        super().__init__(tokens)
        self.macros = dict(_PREDEFINED)
        self._built_in = built_in
        self._expanded = 0
        self._is_math = False

    def push(self, tokens: list[str]) -> None:
        """New tokens, which count towards the limit."""
        self._expanded += len(tokens) + 1
        if self._expanded > _MOST_EXPANDED + len(self._stack) or len(self._stack) > 4 * _MOST_EXPANDED:
            raise UsageError("its macros or included files never end")
        self.put_back(tokens)

    def peek(self) -> str:
        """The next token, after any macro or condition that stands there is expanded."""
        while self._stack:
            token = self._stack[-1]
            if token in self.macros and not isinstance(token, Primitive):
                self._expand(self.macros[self.take_raw()])
            elif token in _CONDITIONS or token in (r"\else", r"\fi"):
                self._branch(self.take_raw())
            else:
                return token
        return ""

    def take(self) -> str:
        self.peek()
        return self.take_raw()

    def expanded(self, tokens: list[str]) -> str:
        """The source of an argument, with no macro left in it."""
        return spell(self._all_expanded(tokens))

    def formula(self, tokens: list[str]) -> str:
        """As `expanded`, for mathematics."""
        self._is_math = True
        tex = self.expanded(tokens)
        self._is_math = False
        return tex.strip()

    def word(self) -> str:
        """An argument that is a name or a number."""
        return self.expanded(self.argument()).strip()

    def define(self, command: str) -> None:
        """Read what follows one of the DEFINITIONS."""
        self.accept("*")
        name = spell(self.argument()).strip()
        match command[1:]:
            case "let" | "LetLtxMacro" | "NewCommandCopy":
                self.skip_spaces()
                self.accept("=")
                self.macros[name] = self._meaning(spell(self.argument()).strip())
            case "def" | "gdef" | "edef" | "xdef":
                self.macros[name] = self._tex_definition(is_expanded=command in (r"\edef", r"\xdef"))
            case "newif":
                self.macros[name] = Macro([r"\iffalse"])
                for value in ("true", "false"):
                    self.macros[f"\\{name[3:]}{value}"] = Macro([r"\let", name, f"\\if{value}"])
            case "DeclareMathOperator":
                self.macros[name] = Macro([r"\operatorname", "{", *self.argument(), "}"])
            case "DeclarePairedDelimiter":
                body = [r"\left", *self.argument(), "#1", r"\right", *self.argument()]
                self.macros[name] = Macro(body, ([],))
            case "NewDocumentCommand" | "RenewDocumentCommand":
                self.macros[name] = self._document_command()
            case "newenvironment" | "renewenvironment":
                begin = self._latex_definition()
                self.macros[rf"\begin{{{name}}}"] = begin._replace(body=["{", *begin.body])
                self.macros[rf"\end{{{name}}}"] = Macro([*self.argument(), "}"])
            case _:
                macro = self._latex_definition()
                if command != r"\providecommand" or not self._is_defined(name):
                    self.macros[name] = macro

    def _latex_definition(self) -> Macro:
        digits = spell(self.optional() or []).strip()
        count, default = int(digits) if re.fullmatch("[0-9]", digits) else 0, self.optional()
        return Macro(self.argument(), ([],) * count, default)

    def _tex_definition(self, *, is_expanded: bool) -> Macro:
        """Its parameters may have text between them, as in `\\def\\pair(#1,#2){...}`."""
        between: list[list[str]] = [[]]
        self.skip_spaces()
        for token in self.until("{"):
            if re.fullmatch("#[1-9]", token):
                between.append([])
            else:
                between[-1].append(token)
        body = self.until("}")
        body = self._all_expanded(body) if is_expanded else body
        return Macro(body, tuple(between[1:]), prefix=tuple(between[0]))

    def _document_command(self) -> Macro:
        """Its first argument may be optional, and any other is taken to be mandatory."""
        kinds, default, count = TokenStream(self.argument()), None, 0
        while kind := spell(kinds.argument()):
            if kind in ("o", "O") and not count:
                default = kinds.argument() if kind == "O" else []
            count += kind.isalpha()
        return Macro(self.argument(), ([],) * count, default)

    def _meaning(self, name: str) -> Macro:
        return self.macros.get(name) or Macro([Primitive(name)])

    def _is_defined(self, name: str) -> bool:
        return name in self.macros or name in self._built_in

    def _all_expanded(self, tokens: list[str]) -> list[str]:
        rest, self._stack = self._stack, tokens[::-1]
        result = []
        while self.peek() or self._stack:
            result.append(self.take_raw())
        self._stack = rest
        return result

    def _expand(self, macro: Macro) -> None:
        if macro.prefix:
            self.accept(*macro.prefix)
        values = []
        if macro.default is not None:
            values.append(macro.default if (given := self.optional()) is None else given)
        values += [self.until(*end) if end else self.argument() for end in macro.arguments[len(values) :]]
        by_mark = {f"#{number}": value for number, value in enumerate(values, 1)}
        body: list[str] = []
        for token in macro.body:
            if token.isdecimal() and body[-1:] == ["##"]:  # A parameter of a macro that this one defines.
                body[-1] = f"#{token}"
            else:
                body += by_mark.get(token, [token])
            if len(body) > _MOST_EXPANDED:
                break
        self.push(body)

    def _branch(self, token: str) -> None:
        """Go on with the branch that holds. An \\else is met only at the end of the one that did."""
        if token == r"\else" or (token != r"\fi" and not self._holds(token)):
            depth = 0
            while (token := self.take_raw()) and (depth or token not in (r"\else", r"\fi")):
                depth += self._is_condition(token) - (token == r"\fi")
        self.skip_spaces()

    def _is_condition(self, token: str) -> bool:
        """Not so \\iff, nor the commands of packages such as \\ifthenelse, which take braces."""
        return token.startswith(r"\if") and token != r"\iff" and not self.is_at("{")

    def _holds(self, condition: str) -> bool:
        if condition == r"\ifdefined":
            return self._is_defined(spell(self.argument()))
        if condition == r"\ifx":
            first, second = spell(self.argument()), spell(self.argument())
            are_undefined = all(name[:1] == "\\" and not self._is_defined(name) for name in (first, second))
            return are_undefined or self._meaning(first) == self._meaning(second)
        if condition == r"\ifnum":
            left, relation, right = self._number(), self.take(), self._number()
            return bool(_RELATIONS.get(relation, operator.eq)(left, right))
        return self._is_math if condition == r"\ifmmode" else condition == r"\iftrue"

    def _number(self) -> int:
        self.skip_spaces()
        digits = "0"
        while len(digits) < 20 and self.peek().isdecimal():
            digits += self.take_raw()
        self.skip_spaces()
        return int(digits)
