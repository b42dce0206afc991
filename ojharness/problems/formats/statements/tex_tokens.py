"""LaTeX as a stream of tokens."""

import re

PARAGRAPH = r"\par"
_LOOK_AHEAD = 40
_LENGTH = r"[-+]?(?:[0-9.,]+ ?(?:pt|em|ex|mm|cm|in|bp|pc|sp|mu|px|fil+)|[0-9.]*\\[a-zA-Z]+)"
_ARGUMENTS = {
    "s": re.compile(r"\*"),
    "l": re.compile(rf" ?=? ?{_LENGTH}(?: ?(?:plus|minus) ?{_LENGTH})*"),
    "g": re.compile(rf"\[ ?(?:{_LENGTH}) ?\]"),
    "d": re.compile(r"\[[0-4]\]"),
    "p": re.compile(r"\([lr]*\)"),
}
_TOKEN = re.compile(
    r"""(?sx)
      \\begin\s*\{(?P<environment>verbatim\*?|comment|(?P<has_options>Verbatim|lstlisting|minted))\}
        (?(has_options) (?:\[[^\]]*\])? (?:\{[\w+]+\}(?=\n))? ) [ \t]*\n?
        (?P<listing>.*?) (?:\\end\{(?P=environment)\}|\Z)
    | \\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?|mintinline\{[\w+]+\}) (?:(?P<brace>\{)|(?P<mark>[^a-zA-Z\s\[]))
        (?P<verbatim>[^\n]*?) (?(brace)\}|(?P=mark))
    | (?P<end>\\end\s*\{document\}|(?<![^\n])\\endinput\b)
    | (?P<link>\\(?:url|href))\s*\{(?P<address>[^{}]*)\}
    | \\exmp\s*\{(?P<given>(?:\\.|[^\\{}])*)\}[%\s]*\{(?P<answer>(?:\\.|[^\\{}])*)\}
    | (?P<comment>%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?)
    | (?P<paragraph>[ \t]*\n(?:[ \t]*\n)+[ \t]*)
    | (?P<space>[ \t]*\n[ \t]*|[ \t]+)
    | \\(?:begin|end)\s*\{[^{}]*\} | \\[a-zA-Z]+ | \\. | \#[1-9\#] | .
    """
)


class Verbatim(str):
    """A token that is text as it stands, and so equals no other token."""

    is_block = False

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    def __hash__(self) -> int:
        return id(self)


def tokenize(text: str) -> list[str]:
    """Commands and single characters. `\\begin{name}` is one token, and so is a run of spaces."""
    tokens: list[str] = []
    for match in _TOKEN.finditer(text):
        if match["end"]:  # TeX reads no further, so setters keep their private notes there.
            break
        if match["environment"] == "comment" or match["comment"]:
            continue
        if match["environment"] or match["verbatim"] is not None:
            verbatim = Verbatim(match["listing"] or match["verbatim"] or "")
            verbatim.is_block = bool(match["environment"])
            tokens.append(verbatim)
        elif match["link"]:
            tokens += [match["link"], *_literal(match["address"])]
        elif match["given"] is not None:
            tokens += [r"\exmp", *_literal(match["given"]), *_literal(match["answer"])]
        elif match["paragraph"] or match["space"]:
            tokens.append(PARAGRAPH if match["paragraph"] else " ")
        else:
            tokens.append(re.sub(r"\s*\{", "{", match[0]) if len(match[0]) > 2 else match[0])
    return tokens


def _literal(argument: str) -> list[str]:
    """An argument in which line breaks and percent signs are what they seem."""
    return ["{", Verbatim(re.sub(r"\\(?=[#$%&_{}~])", "", argument)), "}"]


def spell(tokens: list[str]) -> str:
    """The source again, with a space where a letter would run into a command."""
    pieces = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        runs_on = token.startswith("\\") and token[1:].isalpha() and following[:1].isalpha()
        pieces.append(" " if token == PARAGRAPH else token + " " * runs_on)
    return "".join(pieces)


class TokenStream:
    """What is still to be read. At its end, every token is the empty string."""

    def __init__(self, tokens: list[str]) -> None:
        self._stack = tokens[::-1]

    def put_back(self, tokens: list[str]) -> None:
        self._stack += reversed(tokens)

    def take_raw(self) -> str:
        return self._stack.pop() if self._stack else ""

    def accept(self, *tokens: str) -> bool:
        """Take these, if they come next."""
        if is_next := self.is_at(*tokens):
            del self._stack[-len(tokens) :]
        return is_next

    def is_at(self, *tokens: str) -> bool:
        return self._stack[-len(tokens) :] == [*reversed(tokens)]

    def skip_spaces(self) -> None:
        while self.accept(" "):
            pass

    def argument(self) -> list[str]:
        """A group without its braces, or else one token."""
        self.skip_spaces()
        if self.accept("{"):
            return self.until("}")
        return [] if self.is_at("}") or not self._stack else [self.take_raw()]

    def optional(self) -> list[str] | None:
        return self.until("]") if self.accept("[") or self.accept(" ", "[") else None

    def until(self, *end: str) -> list[str]:
        """The tokens before the next `end` outside braces, which is taken too."""
        tokens, depth = [], 0
        while self._stack and (depth > 0 or not self.accept(*end)):
            tokens.append(token := self._stack.pop())
            depth += (token == "{") - (token == "}")
        return tokens

    def accept_match(self, pattern: re.Pattern[str]) -> str:
        """Take the next few tokens if their source matches, and return that source."""
        ahead = self._stack[: -_LOOK_AHEAD - 1 : -1]
        match = pattern.match("".join(ahead))
        taken = ""
        while match and len(taken) < match.end():
            taken += self._stack.pop()
        return taken

    def skip_arguments(self, kinds: str) -> None:
        """One letter for each: `s` a star, `o` one in brackets, `m` a mandatory one, `l` a bare length,
        `g` a length in brackets, `d` a digit in brackets, and `p` one in parentheses.
        """
        for kind in kinds:
            if kind == "m":
                self.argument()
            elif kind == "o":
                self.optional()
            else:
                self.accept_match(_ARGUMENTS[kind])
