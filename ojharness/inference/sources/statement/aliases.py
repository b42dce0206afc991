"""Names for the length of a word that are not read, as N is in "a string S of length N"."""

from collections.abc import Iterator, Sequence

from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.formulas import Chain, base_of
from ojharness.inference.sources.statement.names import Names, unnamed
from ojharness.inference.sources.statement.phrases import ALIASES
from ojharness.inference.sources.statement.sentences import Sentence
from ojharness.inference.terms import Call, Name, Term, call, substituted


def without_aliases(sentences: Sequence[Sentence], names: Names, samples: Samples) -> list[Sentence]:
    """The sentences with the length itself in place of each such name."""
    words = [slot for slot in samples.positions if not samples.is_number(slot)] or list(samples.positions)
    lengths: dict[Term, Term] = {}
    for sentence in sentences:
        for alias, word in _definitions(sentence, [unnamed(slot) for slot in words]):
            if isinstance(alias, Name) and not names.find(alias) and len(names.find(word)) == 1:
                lengths.setdefault(alias, call("len", word))
    return [
        one._replace(formulas={char: _replaced(chain, lengths) for char, chain in one.formulas.items()})
        for one in sentences
    ]


def _definitions(sentence: Sentence, words: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Each name that a sentence gives to a length, with the word that has that length."""
    for match in (match for saying in ALIASES for match in saying.matches(sentence.text)):
        meant = sentence.terms_in(match["x"])[:1] if "x" in match.groupdict() else words
        if len(meant) == 1:
            yield sentence.terms_in(match["alias"])[0], meant[0]
    for chain in sentence.formulas.values():
        for left, sign, right in zip(chain.groups, chain.relations, chain.groups[1:], strict=False):
            if sign != "==":
                continue
            for alias, bars in ((left[0], right[0]), (right[0], left[0])):
                if isinstance(bars, Call) and bars.function == "bars" and base_of(bars.operands[0]):
                    yield alias, bars.operands[0]


def _replaced(chain: Chain, lengths: dict[Term, Term]) -> Chain:
    groups = (tuple(substituted(one, lengths) for one in group) for group in chain.groups)
    return chain._replace(groups=tuple(groups))
