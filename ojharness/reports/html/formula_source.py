"""A formula rewritten in the part of TeX that latex2mathml converts correctly."""

import functools
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ojharness.base.diagnostics import Diagnostics
from ojharness.problems.formats.statements.formula_vocabulary import SIGNS
from ojharness.problems.formats.statements.tex import read_tex
from ojharness.problems.formats.statements.tex_macros import Macro, MacroStream
from ojharness.problems.formats.statements.tex_tokens import spell, tokenize
from ojharness.problems.formats.statements.tex_vocabulary import SYMBOLS
from ojharness.problems.formats.statements.tree import DocNode

_TEXT_COMMANDS = re.compile(r"\\(text(rm|it|bf|sf|tt|sc|sl|md|up|normal)?|emph|[mhf]box)")
_TEXT_CLASSES = {"code": "monospace", "strong": "bold", "emph": "italic"}
# What it lacks or gets wrong, in terms of what it gets right.
_MACROS = r"""
    \def\arg{\operatorname{arg}} \def\dag{\dagger} \def\ddag{\ddagger} \def\P{¶} \def\copyright{©}
    \def\doublecap{\Cap} \def\doublecup{\Cup} \def\nleqq{\nleq} \def\nsupseteqq{\nsupseteq}
    \def\shortparallel{\parallel} \def\varbigtriangleup{\bigtriangleup}
    \def\mathellipsis{\ldots} \def\hdots{\ldots} \def\dotsi{\cdots} \def\mathparagraph{¶} \def\mathsection{\S}
    \def\mathunderscore{\_} \def\arrowvert{\vert} \def\Arrowvert{\Vert} \def\bracevert{\vert} \def\relbar{-}
    \def\Relbar{=} \def\joinrel{\!} \def\ointop{\oint} \def\enskip{\enspace} \def\medspace{\:}
    \def\overunderset#1#2#3{\overset{#1}{\underset{#2}{#3}}} \def\textsuperscript#1{{}^{\text{#1}}}
    \def\root#1\of#2{\sqrt[#1]{#2}} \def\sideset#1#2#3{{}#1\mathop{{#3}#2}}
    \def\varbigtriangledown{\bigtriangledown} \newcommand\hdotsfor[2][]{\multicolumn{#2}{c}{\cdots}}
"""
# What only steers the layout, with its arguments as `TokenStream.skip_arguments` spells them.
_IGNORED = {
    **dict.fromkeys(
        (r"\notag", r"\nonumber", r"\allowbreak", r"\nobreak", r"\nobreakdash", r"\nolimits"), ""
    ),
    **dict.fromkeys((r"\mathstrut", r"\strut", r"\mathbin", r"\mathrel", r"\mathord", r"\mathpunct"), ""),
    **dict.fromkeys((r"\mathopen", r"\mathclose", r"\mathinner", r"\footnotesize", r"\hfill"), ""),
    **dict.fromkeys((r"\llap", r"\rlap", r"\vcenter", r"\-", r"\/", r"\*"), ""),
    **dict.fromkeys((r"\cline", r"\leftroot", r"\uproot", r"\skew"), "m"),
    r"\smash": "o",
    r"\raisebox": "moo",
}
# Each with what takes its place, and the arguments that are dropped.
_REPLACED = {
    r"\begin{aligned}": (r"\displaystyle\begin{array}{rlrlrlrl}", ""),
    r"\begin{alignedat}": (r"\displaystyle\begin{array}{rlrlrlrl}", "om"),
    r"\begin{gathered}": (r"\displaystyle\begin{array}{c}", ""),
    **{rf"\end{{{name}}}": (r"\end{array}", "") for name in ("aligned", "alignedat", "gathered", "subarray")},
    **dict.fromkeys((r"\kern", r"\mkern", r"\hskip", r"\mskip"), (r"\,", "l")),
    r"\mspace": (r"\,", "m"),
    r"\hspace": (r"\hspace", "s"),
    r"\cfrac": (r"\cfrac", "o"),
    "\\\\": ("\\\\", "sg"),
    **{sign: (f"{command} ", "") for sign, command in SIGNS.items()},
}
_POSITION = re.compile(r" ?\[[tbc]\]")
_SIZERS = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
# It takes a whole number for an argument of these, where TeX takes one digit.
_ARGUMENT_COUNTS = {
    **dict.fromkeys((r"\binom", r"\dbinom", r"\tbinom", r"\frac", r"\dfrac", r"\tfrac", r"\cfrac"), 2),
    **dict.fromkeys(
        (r"\sqrt", r"\bar", r"\hat", r"\dot", r"\vec", r"\tilde", r"\overline", r"\underline"), 1
    ),
}


def convertible(tex: str, texts: list[Element]) -> str:
    """Each piece of text is set aside in `texts`, and its number stands for it."""
    stream = MacroStream(tokenize(tex))
    stream.macros |= _macros()
    pieces: list[str] = []
    while token := stream.take():
        pieces.append(_converted(token, stream, texts))
        if token.startswith(r"\begin"):
            stream.accept_match(_POSITION)
        if token in _ARGUMENT_COUNTS and not (stream.is_at("[") or stream.is_at(" ", "[")):
            arguments = [stream.argument() for _ in range(_ARGUMENT_COUNTS[token])]
            stream.put_back([one for argument in arguments for one in _braced(argument)])
    return spell(pieces)


def _converted(token: str, stream: MacroStream, texts: list[Element]) -> str:
    if token in _IGNORED:
        stream.skip_arguments(_IGNORED[token])
        return " "
    if token in _REPLACED:
        stream.skip_arguments(_REPLACED[token][1])
        return _REPLACED[token][0]
    if token in (r"\begin{array}", r"\begin{subarray}"):
        stream.accept_match(_POSITION)
        return rf"\begin{{array}}{{{_plain_columns(stream.word())}}}"
    if token in (r"\color", r"\textcolor") and stream.optional() is not None:
        stream.argument()  # A colour by its numbers, which a page does not get.
        return " "
    if token == r"\genfrac":
        left, right, thickness, _, above, below = (spell(stream.argument()).strip() for _ in range(6))
        bar = r"\atop" if re.fullmatch(r"0+ ?[a-z]*", thickness) else r"\over"
        stream.push(tokenize(rf"\left{left or '.'} {{{above}{bar} {below}}}\right{right or '.'} "))
        return " "
    if token == r"\multicolumn":
        count, _, content = stream.word(), stream.argument(), stream.argument()
        stream.put_back([*content, *"&" * (int(count) - 1 if re.fullmatch("[1-9][0-9]?", count) else 0)])
        return " "
    if _SIZERS.fullmatch(token):
        stream.skip_spaces()
        return token + (r"\langle " if stream.accept("<") else r"\rangle " if stream.accept(">") else " ")
    if _TEXT_COMMANDS.fullmatch(token):
        command = r"\text" if token == r"\fbox" else token
        return _text(f"{command}{{{spell(stream.argument())}}}", texts)
    is_character = token.startswith(r"\text") and token in SYMBOLS  # Such as \textbackslash.
    return _text(token, texts) if is_character else token


def _braced(argument: list[str]) -> list[str]:
    """A lone command stays as it is, since it may have arguments of its own."""
    is_command = len(argument) == 1 and argument[0].startswith("\\")
    return argument if is_command else ["{", *argument, "}"]


def _plain_columns(columns: str) -> str:
    columns = re.sub(r"\*\{([0-9]{1,2})\}\{([^{}]*)\}", lambda match: match[2] * int(match[1]), columns)
    columns = re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "", columns)
    return re.sub("[^lcr|]", "", re.sub("[pmb]", "l", columns)) or "c"


@functools.cache
def _macros() -> dict[str, Macro]:
    stream = MacroStream(tokenize(_MACROS))
    while token := stream.take_raw():
        if token.strip():
            stream.define(token)
    return stream.macros


def _text(source: str, texts: list[Element]) -> str:
    def pieces(node: DocNode, classes: str) -> Iterator[str]:
        if node.kind == "math":
            yield convertible(node.text, texts)
        elif node.text:
            texts.append(Element("mtext", {"class": classes.strip()} if classes else {}))
            texts[-1].text = node.text.replace(" ", "\N{NO-BREAK SPACE}")
            yield rf"\text{{{len(texts) - 1}}}"
        for child in node.children:
            yield from pieces(child, f"{classes} {_TEXT_CLASSES.get(node.kind, '')}".strip())

    spaced = re.sub(r"(?<=\{) | (?=\}$)", "~", source)  # A paragraph would lose them.
    return "{" + "".join(pieces(read_tex(spaced, "en", lambda name: "", Diagnostics()).body, "")) + "}"
