"""A passage as tokens, with the many spellings of each mathematical sign reduced to one."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Kind = Literal["word", "name", "number", "sign", "literal"]

RELATIONS = ("<", "<=", ">", ">=", "==", "!=", "in")
FUNCTIONS = ("min", "max", "gcd", "abs", "len", "sqrt", "sum", "frac", "binom")
DOTS = "..."

_SPELLINGS = {
    "<=": r"≤ ≦ ⩽ =< \le \leq \leqq \leqslant",
    ">=": r"≥ ≧ ⩾ \ge \geq \geqq \geqslant",
    "<": r"＜ \lt",
    ">": r"＞ \gt",
    "==": "= ＝",
    "!=": r"≠ <> \ne \neq \not= \not\eq",
    "in": r"∈ \in",
    "*": r"× · ⋅ ∗ ∙ • \times \cdot \ast",
    "-": "− ‐ ‑",
    "/": r"÷ \div",
    "^": "**",
    "%": r"\bmod \mod \%",
    "|": r"∣ ｜ \mid \vert \lvert \rvert",
    "sum": r"∑ Σ \sum \Sigma",
    "frac": r"\frac \dfrac \tfrac",
    "sqrt": r"√ \sqrt",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "\\{": r"\lbrace",
    "\\}": r"\rbrace",
    DOTS: r"… ⋯ ⋮ ︙ ‥ \dots \ldots \cdots \vdots \ddots \dotsc \dotsb",
    "~": r"\sim ～ 〜",
    ",": "， 、",
    ";": "；",
    "(": "（",
    ")": "）",
    "—": "– ―",
    "forall": r"∀ \forall",
    "then": r"⇒ ⟹ → \Rightarrow \rightarrow \implies",
    **{name: f"\\{name}" for name in ("min", "max", "gcd", "binom")},
}
_SIGNS = {spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_LETTER_COMMANDS = {"ell", "alpha", "beta", "gamma", "delta", "theta", "lambda", "mu", "phi", "varphi", "tau"}
# Words that are never a value's name, even beside a relation or between dollar signs.
_PROSE = re.compile(
    "and|or|if|for|all|each|any|every|is|are|of|the|to|in|with|where|that|when|then|"
    "such|satisfying|holds|integer|integers|number|numbers|et|avec|an|as|by|on|at|be|it|"
    "we|so|also|have|has|th|st|nd|rd"
)
_NOT_AN_ARTICLE = re.compile("and|or|is|are|of|to|in|with|has|must|can|will|denotes|consists|contains|et")

_SIZES = "q?quad|left|right|[bB]igg?[lr]?|displaystyle|limits|rm|bf|it"
_SPACE = rf"(?:\s|\\[ ,;:!]|~(?<=\S~)(?!\s*\d)|\\(?:{_SIZES})(?![A-Za-z]))"
_FONT = re.compile(
    r"\\(?:text(?:rm|it|bf|sf|normal)?|math(?:rm|it|bf|sf|cal)|operatorname|mbox|boldsymbol)\s*\{([^{}]*)\}"
)
_OF_DECIMALS = re.compile(r"decimal|real|float|\b0\.[0-9]")
_TYPEWRITER = re.compile(r"\\(?:texttt|mathtt)\s*\{([^{}]*)\}|\{\\tt\s+([^{}]*)\}")
_TOKEN = re.compile(
    rf"""(?x) (?P<space>{_SPACE}+|\{{\}})
    | ["'‘“«„]{{0,2}} `+(?P<code>[^`]{{1,200}})` (?:["'’”»](?![a-z]))*
    | (?<![\w'’)$]) ["'‘“«「] \$?(?P<quoted>[^\s`$][^`"'‘’“”«»「」$]{{0,30}}?|\ )\$? ["'’”»」] (?![a-z])
    | (?P<dollar>\$+)
    | (?P<word>(?i:i\.\s?e\.|e\.\s?g\.|resp\.) | [\u3040-\u30ff\u3400-\u9fff]+
        | (?:[^\W\d_\u3040-\u30ff\u3400-\u9fff])+ (?:['’](?:t|s|re|ll)\b)?)
    | (?P<number>[0-9]{{1,3}}(?:(?:,|'|\{{,\}}|\s*(?:\\[ ,;]|~)\s*|\s)[0-9]{{3}}(?![0-9]))+
        | [0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{{1,3}}(?![0-9]))?)
    | (?P<sign>\.{{2,}} | \.\ \.\ \. | ・・+ | \\not\s*= | \\[A-Za-z]+ | \\.
        | [<>=!]= | =< | <> | \*\* | .)""",
    re.DOTALL,
)


class Token(NamedTuple):
    """A piece of a passage."""

    kind: Kind
    text: str
    start: int
    end: int
    formula: int  # Which pair of dollar signs it stands between, from 1; or 0.
    is_spaced: bool  # Whether a space comes before it.

    def is_sign(self, *signs: str) -> bool:
        return self.kind == "sign" and self.text in signs


def without_fonts(text: str) -> str:
    """Drop the TeX that only chooses a font. Typewriter text is literal."""
    text = _TYPEWRITER.sub(lambda match: f"`{match[1] or match[2] or ' '}`", text)
    text = re.sub(r"\\(?:left|right)\.|\\[hv]space\*?\{[^{}]*\}|[\ue000-\uf8ff\u200b]", "", text)
    text = _FONT.sub(lambda match: f" {match[1]}", _FONT.sub(lambda match: f" {match[1]}", text))
    text = re.sub(r"(?<=[0-9])\$[ ,]\$(?=[0-9]{3}\b)", ",", text)  # A number that is set in pieces.
    if not _OF_DECIMALS.search(text):
        text = re.sub(r"(?<=[0-9]{2})\.(?=000\b)|(?<=[0-9])\.(?=[0-9]{3}\.000\b)", ",", text)  # As in 10.000.
    # Signs that were lost in saving.
    text = re.sub(r"(?<=[0-9])[?\ufffd]([A-Za-z_]{1,3})[?\ufffd](?=[0-9])", r"≤\1≤", text)
    text = re.sub(r"(?<![\w`$])(a|A)[-–](z|Z)\b(?![`$])", r"`\1`-`\2`", text)
    text = re.sub(r"\\(?=[≤≥≠])", "", text)
    text = re.sub(r"\{\s*(?:\\rm\s*)?(\\Sigma|\\sum|Σ)\s*\}", r"\1 ", text)
    return re.sub(r"_([A-Za-z])(?=[A-Za-z]_)", r"_{\1}", text)


def readable(text: str) -> str:
    """The text for a message: without dollar signs, and with ≤ for its TeX."""
    shown = {"<=": "≤", ">=": "≥", "!=": "≠", "*": "·", "in": "∈", "sum": "Σ", "frac": r"\frac"}

    def sign(match: re.Match[str]) -> str:
        known = _SIGNS.get(match[0], match[0])
        return shown.get(known, known)

    text = re.sub(r"\\not=|\\[A-Za-z]+", sign, re.sub(rf"{_SPACE}+", " ", text))
    text = re.sub(r"([_^])\{(\w+)\}", r"\1\2", text).replace("\ufffc", "[picture]")
    return " ".join(re.sub(r"(?<!\\)\$|\\(?=[{}$#%_&])", "", text).split())


def tokens_of(text: str, names: frozenset[str] = frozenset()) -> list[Token]:
    """Split a text that has no fonts. `names` are words that stand for values even outside a formula."""
    tokens = list(_scanned(text))
    for at, token in enumerate(tokens):
        if token.kind == "word":
            before = tokens[at - 1] if at else None
            after = tokens[at + 1] if at + 1 < len(tokens) else None
            tokens[at] = _classified(token, before, after, names)
    return tokens


def compared_words(tokens: list[Token]) -> set[str]:
    """The short names that stand outside dollar signs, which only a relation beside them gives away."""
    return {
        token.text for token in tokens if token.kind == "name" and not token.formula and len(token.text) <= 3
    }


def _scanned(text: str) -> Iterator[Token]:
    formulas, opening, is_spaced = 0, "", False
    for match in _TOKEN.finditer(text):
        group = match.lastgroup or "sign"
        piece = match[group]
        if group == "dollar":
            opening = piece.removeprefix(opening) if len(piece) >= len(opening) else ""  # As in `$a$$b$`.
            if opening:
                formulas += 1
            continue
        if group == "space":
            is_spaced |= piece != "{}"
            continue
        kind: Kind = "word"
        if group in ("code", "quoted"):
            kind, piece = "literal", re.sub(r"\\(?=[#$%&_{}])|^['\"‘“](?=.)|(?<=.)['\"’”]$", "", piece)
        elif group == "number":
            kind, piece = "number", re.sub(r"[^0-9.eE+-]", "", piece)
        elif piece[1:] in _LETTER_COMMANDS and piece[0] == "\\":
            kind, piece = "name", piece[1:]
        elif group == "sign" or piece in _SIGNS:
            piece = DOTS if piece[:2] in ("..", ". ", "・・") else piece.replace(" ", "")
            kind, piece = "sign", "-" if piece == "–" and opening else _SIGNS.get(piece, piece)
        yield Token(kind, piece, match.start(), match.end(), formulas if opening else 0, is_spaced)
        is_spaced = False


def _classified(word: Token, before: Token | None, after: Token | None, names: frozenset[str]) -> Token:
    """Decide whether a word is the name of a value, a function, or just a word."""
    text = word.text
    if text.lower() in FUNCTIONS and after and (after.is_sign("(", "\\{", "{") or _sums(word, after)):
        return word._replace(kind="sign", text=text.lower())
    if (
        text == "mod"
        and word.formula
        and all(
            one and not one.is_sign(",", *RELATIONS) and one.formula == word.formula
            for one in (before, after)
        )
    ):
        return word._replace(kind="sign", text="%")
    if not (text.isascii() and text.isalpha()):
        return word
    is_glued = after is not None and not after.is_spaced
    has_index = is_glued and after is not None and after.is_sign("_", "[")
    if has_index or (before and before.is_sign("_")):
        return word._replace(kind="name")
    if _PROSE.fullmatch(text):
        return word
    is_compared = any(one and one.is_sign(*RELATIONS, "^") for one in (before, after))
    if word.formula or is_compared or (text in names and len(text) > 1):
        return word._replace(kind="name")
    if len(text) > 1 or (before and before.is_sign("'", "’") and not word.is_spaced):
        return word
    is_article = text in "aAI" and after is not None and not is_glued and not _ends_a_noun(after)
    is_elided = is_glued and after is not None and after.is_sign("'", "’") and text in "lLdD"
    return word if is_article or is_elided else word._replace(kind="name")


def _sums(word: Token, after: Token) -> bool:
    """Whether the word is a sum without brackets, as in the typed `sum n <= 2e5`."""
    return word.text == "sum" and (after.is_sign("|") or (after.kind == "word" and len(after.text) == 1))


def _ends_a_noun(after: Token) -> bool:
    """Whether an "a" before this token is a name, and not an article."""
    if after.kind == "word" and not after.formula:
        return bool(_NOT_AN_ARTICLE.fullmatch(after.text)) or len(after.text) == 1 or not after.text.isascii()
    return after.kind == "sign" and not after.formula
