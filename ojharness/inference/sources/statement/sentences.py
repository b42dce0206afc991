"""A statement as sentences in which each formula is one character, so that phrases can match around it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ojharness.inference.sources.statement.formulas import (
    ELLIPSIS,
    Chain,
    base_of,
    formula_at,
    is_constant,
    members_of,
)
from ojharness.inference.sources.statement.tokens import (
    DOTS,
    RELATIONS,
    Token,
    compared_words,
    readable,
    tokens_of,
    without_fonts,
)
from ojharness.inference.terms import Term, Word
from ojharness.model import Part, Passage

# Each kind of formula has its own range of private-use characters.
_NAMES, _NUMBER, _EXPRESSION, _RELATION, _LITERAL = range(0xE000, 0xF400, 0x400)
_MOST_FORMULAS = 0x400
_LONGEST_SENTENCE = 600  # Tokens.


def _any_of(*kinds: int) -> str:
    return "[" + "".join(f"{chr(kind)}-{chr(kind + _MOST_FORMULAS - 1)}" for kind in kinds) + "]"


# For regular expressions over `Sentence.text`.
NAMES = _any_of(_NAMES)
NUMBER = _any_of(_NUMBER)
RELATION = _any_of(_RELATION)
LITERAL = _any_of(_LITERAL)
QUANTITY = _any_of(_NAMES, _EXPRESSION)
VALUE = _any_of(_NAMES, _NUMBER, _EXPRESSION)
FORMULA = _any_of(_NAMES, _NUMBER, _EXPRESSION, _RELATION, _LITERAL)
PICTURE = "\ufffc"  # A picture, or a formula that is as unreadable.

NUMBER_WORDS = {
    word: number
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "zéro un deux trois quatre cinq",
        "零 一 两 三 四 五 六",
    )
    for number, word in enumerate(words.split())
} | {"single": 1, "once": 1, "twice": 2, "une": 1, "二": 2}

_ORDINAL = re.compile(rf"{VALUE} (?:\^ )?(?:- )?(?:\{{ )?(?:th|st|nd|rd|ème)\b(?: \}})?")
_OPERATORS = ("+", "-", "*", "/", "%", "^", "_", "|", "&", "⊕", "!", "sum", "frac", "sqrt", *RELATIONS)
_SENTENCE_ENDS = (".", "!", "。", "．")


class Sentence(NamedTuple):
    """A sentence in lower case, with single spaces between its tokens."""

    number: int  # Its place in the statement.
    part: Part
    text: str
    formulas: dict[str, Chain]  # By the characters that stand for them.
    quote: str

    def terms_in(self, text: str) -> list[Term]:
        """The terms of the formulas in a piece of its text."""
        return [term for char in text if char in self.formulas for term in self.formulas[char].terms]

    def value_in(self, text: str) -> Term | None:
        """The one term or number word that a piece of its text is."""
        terms = self.terms_in(text)
        return terms[0] if len(terms) == 1 else NUMBER_WORDS.get(text.strip())

    def stand_in(self, terms: Sequence[Term]) -> str:
        """Register terms that were written in words, and return the character that stands for them."""
        char = chr(_EXPRESSION + min(len(self.formulas), _MOST_FORMULAS - 1))
        self.formulas[char] = Chain((tuple(terms),))
        return char


def sentences_of(passages: Sequence[Passage]) -> list[Sentence]:
    """The sentences of the passages. Each line of a block is one."""
    texts = [
        (passage, without_fonts(text))
        for passage in passages
        for text in (passage.text.split("\n") if passage.kind == "block" else [passage.text])
    ]
    unmarked = [text for _, text in texts if re.search(r"[<>=≤≥≦≧]", re.sub(r"\$[^$]*\$", "", text))]
    names = frozenset(name for text in unmarked for name in compared_words(tokens_of(text)))
    sentences: list[Sentence] = []
    for passage, text in texts:
        for tokens in _split(tokens_of(text, names)):
            quote = readable(text[tokens[0].start : tokens[-1].end])
            template, formulas = _template(tokens[:_LONGEST_SENTENCE])
            template += f" {PICTURE}" if tokens[_LONGEST_SENTENCE:] else ""
            sentences.append(Sentence(len(sentences), passage.part, template, formulas, quote))
    return sentences


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    start = depth = 0
    for at, token in enumerate(tokens):
        depth = max(depth + token.is_sign("(") - token.is_sign(")"), 0)
        following = tokens[at + 1] if at + 1 < len(tokens) else None
        if token.is_sign(*_SENTENCE_ENDS) and following and (not depth or token.text == "。"):
            starts_anew = following.is_spaced and not following.is_sign("(")
            is_lower = following.kind == "word" and following.text[0].islower()
            if (starts_anew and not is_lower) or token.text == "。":
                yield tokens[start : at + 1]
                start = at + 1
    if tokens[start:]:
        yield tokens[start:]


def _template(tokens: list[Token]) -> tuple[str, dict[str, Chain]]:
    """Replace each formula by one character. Returns the text, and the formulas by their characters."""
    pieces: list[str] = []
    formulas: dict[str, Chain] = {}
    at = 0
    while at < len(tokens):
        token = tokens[at]
        found = None if token.kind == "word" or _is_a_dash(tokens, at) else formula_at(tokens, at)
        if found is None or found[0].terms == [ELLIPSIS]:
            pieces.append(DOTS if token.is_sign(DOTS) else token.text.lower().replace("’", "'"))
            at += 1
            continue
        start = at
        chain, at = found
        is_left_torn, is_right_torn = _is_joined(tokens, start, -1), _is_joined(tokens, at - 1, 1)
        if chain.relations and (is_left_torn or is_right_torn):
            pieces.append(PICTURE)
            chain = _without_torn_ends(chain, is_left_torn, is_right_torn)
            if not chain.relations:
                continue
        char = chr(_kind_of(chain) + len(formulas))
        pieces.append(char)
        formulas[char] = chain
    text = " ".join(pieces).rstrip(" .。．")
    text = re.sub(r"(?<=[a-z]) - (?=[a-z])", " ", _ORDINAL.sub("nth", text))
    return text, formulas


def _is_joined(tokens: list[Token], end: int, step: int) -> bool:
    """Whether the formula goes on past this token with something that could not be parsed."""
    if not 0 <= end + step < len(tokens):
        return False
    beyond = tokens[end + step]
    if beyond.kind == "sign" and beyond.text in _OPERATORS:
        return beyond.formula > 0 or not beyond.is_sign("-", "*", "/", "%")
    is_command = beyond.kind == "sign" and beyond.text[0] == "\\" and beyond.text[1:].isalpha()
    return is_command and beyond.formula == tokens[end].formula


def _without_torn_ends(chain: Chain, is_left_torn: bool, is_right_torn: bool) -> Chain:
    """Drop each end of a chain that is only a part of its expression."""
    kept = slice(1 if is_left_torn else 0, -1 if is_right_torn else None)
    return Chain(chain.groups[kept], chain.relations[kept])


def _is_a_dash(tokens: list[Token], at: int) -> bool:
    """Whether a hyphen only sets off what follows, as in "`a`-`z`" or "the size - n"."""
    if not tokens[at].is_sign("-") or tokens[at].formula or not at:
        return False
    is_joining = not tokens[at].is_spaced and tokens[at - 1].kind != "sign"
    return is_joining or (at + 1 < len(tokens) and tokens[at + 1].is_spaced)


def _kind_of(chain: Chain) -> int:
    terms = chain.terms
    if chain.relations:
        return _RELATION
    if isinstance(terms[0], Word):
        return _LITERAL
    if len(terms) == 1 and is_constant(terms[0]):
        return _NUMBER
    members = [one for term in terms for one in members_of(term)]
    return _NAMES if all(base_of(one) or one == ELLIPSIS for one in members) else _EXPRESSION
