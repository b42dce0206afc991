"""A Checktestdata script as steps. The language's own library is not used, since its parser computes."""

import re
from decimal import Decimal
from typing import NamedTuple

from ojharness.contract.language.expressions import MAX_BITS
from ojharness.inference.sources.validator.script import (
    UNKNOWN,
    Assign,
    Branch,
    Dialect,
    Ending,
    Gap,
    Loop,
    NumberToken,
    Read,
    Require,
    Step,
    Unreadable,
    WordToken,
)
from ojharness.inference.sources.validator.words import is_one_character, unescaped
from ojharness.inference.terms import Call, Name, Term, Word, call

_TOKEN = re.compile(
    r"""\s+|\#[^\n]*
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<string>"(?:[^"\\]|\\.)*+")
    |(?P<keyword>[A-Z]+)
    |(?P<name>[a-z][a-z0-9]*)
    |(?P<sign>[<>=!]=|&&|\|\||[-+*/%^<>=!,()\[\]])""",
    re.VERBOSE | re.DOTALL,
)
_LONGEST_NUMBER, _LONGEST_EXPONENT, _DEEPEST = 1200, 3, 40
_NOT, _MINUS = 3, 7  # How tightly these prefixes bind.
_INFIXES = {
    "||": (1, "or"),
    "&&": (2, "and"),
    **{sign: (4, sign) for sign in ("<", "<=", ">", ">=", "==", "!=")},
    "+": (5, "+"),
    "-": (5, "-"),
    "*": (6, "*"),
    "/": (6, "div"),
    "%": (6, "rem"),
    "^": (8, "**"),
}
_FUNCTIONS = {"STRLEN": "len", "UNIQUE": "unique", "INARRAY": "in", "MATCH": "unknown"}
_AT_THE_END = Call("unknown", (Word("ISEOF"),))


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def ctd_script(text: str) -> tuple[Step, ...]:
    """Translate a Checktestdata script into steps. Raises Unreadable."""
    parser = _Parser(text)
    steps = parser.block(0)
    parser.expect("")
    return steps


def _tokens(text: str) -> list[_Token]:
    tokens, at = [], 0
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            raise Unreadable
        if match.lastgroup:
            tokens.append(_Token(match.lastgroup, match[0], at))
        at = match.end()
    return [*tokens, _Token("end", "", at)]


class _Parser:
    """A recursive descent over the tokens of one script."""

    def __init__(self, text: str) -> None:
        self._text, self._tokens, self._at = text, _tokens(text), 0

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self) -> _Token:
        token = self._next
        if token.kind != "end":
            self._at += 1
        return token

    def _accept(self, text: str) -> bool:
        if self._next.text != text:
            return False
        self._take()
        return True

    def expect(self, text: str) -> None:
        if not self._accept(text):
            raise Unreadable

    def _quote(self, start: int) -> str:
        last = self._tokens[self._at - 1]
        return " ".join(self._text[start : last.start + len(last.text)].split())

    def block(self, depth: int) -> tuple[Step, ...]:
        if depth > _DEEPEST:
            raise Unreadable
        steps: list[Step] = []
        while self._next.text not in ("", "END", "ELSE"):
            steps += self._command(depth)
        return tuple(steps)

    def _command(self, depth: int) -> list[Step]:
        _, keyword, start = self._take()
        if keyword in ("SPACE", "NEWLINE", "EOF"):
            return [] if keyword == "EOF" else [Gap[keyword]]
        self.expect("(")
        if keyword in ("REP", "REPI", "WHILE", "WHILEI"):
            return [self._loop(keyword, start, depth)]
        if keyword == "SET":
            return self._assignments()
        arguments, quote = self._arguments(")"), self._quote(start)
        match keyword, arguments:
            case "IF", [condition]:
                then = self.block(depth + 1)
                otherwise = self.block(depth + 1) if self._accept("ELSE") else ()
                self.expect("END")
                return [Branch(condition, then, otherwise, quote)]
            case "ASSERT", [condition]:
                return [Require(condition, quote)]
            case "UNSET", _:
                return [_assignment(variable, UNKNOWN) for variable in arguments]
            case "INT" | "FLOAT", [low, high, *rest]:
                return _read(NumberToken(low, high, is_integer=keyword == "INT"), rest, quote)
            case "FLOATP", [low, high, fewest, most, *rest]:
                return _read(NumberToken(low, high, False, (fewest, most)), rest, quote)
            case "REGEX", [pattern, *rest]:
                return _read(WordToken(pattern, Dialect.REGEX, Ending.MATCH), rest, quote)
            case "STRING", [text]:
                return _fixed_text(text, quote)
        raise Unreadable

    def _assignments(self) -> list[Step]:
        steps: list[Step] = []
        while not steps or self._accept(","):
            variable = self._operand()
            self.expect("=")
            steps.append(_assignment(variable, self._expression()))
        self.expect(")")
        return steps

    def _loop(self, keyword: str, start: int, depth: int) -> Step:
        counter = ""
        if keyword.endswith("I"):
            counter = self._take().text
            self.expect(",")
        extent = self._expression()
        between = tuple(self._command(depth + 1)) if self._accept(",") else ()
        self.expect(")")
        body = self.block(depth + 1)
        self.expect("END")
        if keyword.startswith("WHILE"):
            return Loop(None if extent == call("not", _AT_THE_END) else UNKNOWN, body, counter, 0, between)
        match body:
            case [Read(variable="", token=WordToken(pattern=Word(regex)))] if is_one_character(regex):
                if not between:  # The characters form one word.
                    word = WordToken(Word(f"{regex}*"), Dialect.REGEX, Ending.MATCH, (extent, extent))
                    return Read("", "", word, self._quote(start))
        return Loop(extent, body, counter, 0, between)

    def _arguments(self, closing: str) -> list[Term]:
        arguments = [self._expression()]
        while self._accept(","):
            arguments.append(self._expression())
        self.expect(closing)
        return arguments

    def _expression(self, binding: int = 0) -> Term:
        left = self._operand()
        while self._next.text in _INFIXES:
            precedence, function = _INFIXES[self._next.text]
            if precedence < binding:
                break
            self._take()
            left = call(function, left, self._expression(precedence + 1))
        return left

    def _operand(self) -> Term:
        kind, text, _ = self._take()
        match kind, text:
            case "number", _:
                return _number(text)
            case "string", _:
                return Word(unescaped(text[1:-1]))
            case "name", _ if self._accept("["):
                positions = self._arguments("]")
                return call("cell", Name(text), positions[0] if len(positions) == 1 else UNKNOWN)
            case "name", _:
                return Name(text)
            case "keyword", "ISEOF":
                return _AT_THE_END
            case "keyword", "FIXED" | "SCIENTIFIC":
                return UNKNOWN
            case "keyword", _ if text in _FUNCTIONS:
                self.expect("(")
                return call(_FUNCTIONS[text], *self._arguments(")"))
            case "sign", "(":
                inner = self._expression()
                self.expect(")")
                return inner
            case "sign", "-":
                return call("neg", self._expression(_MINUS))
            case "sign", "!":
                return call("not", self._expression(_NOT))
        raise Unreadable


def _number(text: str) -> Term:
    if len(text) > _LONGEST_NUMBER or len(text.lower().partition("e")[2]) > _LONGEST_EXPONENT:
        return UNKNOWN
    number = int(text) if text.isdigit() else Decimal(text)
    return number if number < 2**MAX_BITS else UNKNOWN


def _assignment(target: Term, value: Term) -> Assign:
    match target:
        case Name(variable):
            return Assign(variable, value)
        case Call("cell", (Name(variable), position)):
            return Assign(variable, value, position)
    raise Unreadable


def _read(token: NumberToken | WordToken, rest: list[Term], quote: str) -> list[Step]:
    """The steps that read a token. `rest` begins with the variable that gets it, if there is one."""
    if not rest:
        return [Read("", "", token, quote)]
    stored = _assignment(rest[0], Name("%read"))
    return [Read("%read", stored.variable, token, quote), stored]


def _fixed_text(text: Term, quote: str) -> list[Step]:
    gaps = {" ": Gap.SPACE, "\n": Gap.NEWLINE}
    pieces = (
        [Word(piece) for piece in re.findall(r"[ \n]|[^ \n]+", text.text)]
        if isinstance(text, Word)
        else [text]
    )
    return [
        gaps[piece.text]
        if isinstance(piece, Word) and piece.text in gaps
        else Read("", "", WordToken(piece, Dialect.LITERAL, Ending.MATCH), quote)
        for piece in pieces
    ]
