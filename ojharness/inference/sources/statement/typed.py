"""Constraints as a person types them, as the passages of a statement."""

import re

from ojharness.inference.sources.statement.formulas import formula_at
from ojharness.inference.sources.statement.tokens import tokens_of
from ojharness.model import Passage

_NAME = r"[A-Za-z]\w*(?:\[\w\])*"
_QUALITIES = "distinct|sorted|even|odd|prime|increasing|decreasing"
_END = r"(?:[^\s,;()]|\([^()]*\))+?"
_SUBJECT = rf"(\|{_NAME}\||len\({_NAME}\)|{_NAME})"
# What a keyboard gives, with what a statement has for it.
_SPELLINGS = (
    (r"(?<=[0-9])_(?=[0-9]{3})", ""),
    (rf"{_SUBJECT}\s*(?::|=|\bin\b)\s*({_END})\.\.({_END})(?=[\s,;]|$)", r"\2 <= \1 <= \3"),
    (rf"{_SUBJECT} in ?\[({_END}), ?({_END})\]", r"\2 <= \1 <= \3"),
    (r"\bsum of (?=\w\b)", "sum "),
    (r"([A-Za-z\]] ?[<>≤≥]=? ?[A-Za-z]\w*), (?=[A-Za-z|])", r"\1; "),  # `k <= n, m <= 9` is two rules.
    ("//", "/"),
    (r"\|\|(?= )", " or "),
)
# Short ways to say a thing, with the words of a statement for it.
_SHORTHANDS = tuple(
    (re.compile(short), words)
    for short, words in (
        (rf"(?:{_NAME} (?:is )?)?(?:an? )?(tree|forest)(?:\(.*\))?", r"the graph is a \1"),
        (r"(connected|simple|acyclic)(?:\(.*\))?", r"the graph is \1"),
        (rf"({_QUALITIES})[ (]({_NAME}(?:, ?{_NAME})+)\)?", r"the pairs ($\2$) are \1"),
        (rf"({_QUALITIES})[ (]({_NAME})\)?", r"$\2$ is \1"),
        (rf"({_NAME}) ({_QUALITIES})", r"$\1$ is \2"),
        (rf"permutation[ (]({_NAME})\)?|({_NAME}) (?:a )?permutation", r"$\1\2$ is a permutation"),
        (rf"({_NAME}) (?:is )?(lowercase|uppercase)", r"$\1$ consists of \2 letters"),
        (rf"({_NAME}) (?:is )?binary", r"$\1$ consists of `0` and `1`"),
    )
)


def passages_typed(text: str) -> list[Passage]:
    """Split typed constraints into one passage for each rule, worded as a statement would."""
    for typed, usual in _SPELLINGS:
        text = re.sub(typed, usual, text)
    rules = [rule for line in re.split(r"[\n;；]|&&", text) for rule in _rules_in(line)]
    return [Passage("constraints", _spelled_out(rule), "item") for rule in rules]


def _rules_in(line: str) -> list[str]:
    """Split at each comma that is within no formula, list of names or brackets."""
    tokens = tokens_of(line)
    cuts, depth, at = [-1], 0, 0
    is_whole = False  # Whether more than names has come since the last cut.
    while at < len(tokens):
        token = tokens[at]
        if token.kind != "word" and (found := formula_at(tokens, at)):
            chain, at = found
            is_whole |= bool(chain.relations)
            continue
        depth += token.is_sign("(", "[") - token.is_sign(")", "]")
        follows_literal = at and tokens[at - 1].kind == "literal"
        if token.is_sign(",") and is_whole and not depth and not follows_literal:
            cuts.append(token.start)
            is_whole = False
        else:
            is_whole |= not token.is_sign(",")
        at += 1
    pieces = (
        line[start + 1 : end].strip(" \t\r,") for start, end in zip(cuts, [*cuts[1:], len(line)], strict=True)
    )
    return [piece for piece in pieces if piece]


def _spelled_out(rule: str) -> str:
    for short, words in _SHORTHANDS:
        if match := short.fullmatch(rule):
            return match.expand(words)
    return rule
