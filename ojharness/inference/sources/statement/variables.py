"""A text's variables, tied to a layout that the text does not give."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from ojharness.inference.alignment import aligned
from ojharness.inference.reading import Variable
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.arithmetic import NotUnderstood, simplified
from ojharness.inference.sources.statement.chains import collapsed, links_of
from ojharness.inference.sources.statement.formulas import base_of, subscripts_of, variables_in
from ojharness.inference.sources.statement.mentions import pieces_of
from ojharness.inference.sources.statement.names import Declared, Names, fixed_subscript
from ojharness.inference.sources.statement.sentences import Sentence
from ojharness.inference.terms import Call, Name, Term, call, substituted


class Variables:
    """The variables that a text mentions.

    They are in the input's order if they come from a format block or an input section.
    """

    def __init__(self, block: Sequence[Sentence], sentences: Sequence[Sentence]) -> None:
        self._sentences = sentences
        section = [one for one in sentences if one.part == "input"]
        found = list(_of_formulas(block, is_block=True)) or list(_of_section(section))
        self._is_ordered = bool(found)
        self._names = Names()
        for one in found or _of_formulas(sentences, is_block=False):
            namesakes = sum(other.title == one.title for other in self._names.declared)
            self._names.declared.append(one._replace(slot=one.title + "'" * namesakes))

    def are_among(self, declared: Sequence[Declared]) -> bool:
        """Whether each of them has a namesake among these, in either case."""
        letters = {one.letter.lower() for one in declared}
        return all(one.letter.lower() in letters for one in self._names.declared)

    def align(self, samples: Samples, usual_names: Mapping[str, str]) -> tuple[float, tuple[Declared, ...]]:
        """Tie them to a layout. Returns a score for the fit, and the name of each of the layout's values."""
        # Typed constraints often leave out the subscript of a list's values.
        unsubscripted = False if self._is_ordered else None
        variables = [Variable(one.slot, one.is_listed or unsubscripted) for one in self._names.declared]
        comparisons = list(self._comparisons())
        score, slots = aligned(variables, comparisons, samples, usual_names, is_ordered=self._is_ordered)
        by_slot = {slots[one.slot]: one for one in self._names.declared if one.slot in slots}
        declared, latest = [], Declared("")
        for slot, position in samples.positions.items():
            latest = by_slot.get(slot, Declared("", sentence=latest.sentence))
            declared.append(latest._replace(slot=slot, is_listed=bool(position.lists) or latest.is_listed))
        return score, tuple(declared)

    def _comparisons(self) -> Iterator[Term]:
        for sentence in self._sentences:
            for chain in sentence.formulas.values():
                with suppress(NotUnderstood):
                    for link in links_of(chain, lambda name: bool(self._names.find(name))):
                        with suppress(NotUnderstood):
                            yield self._in_own_slots(link, sentence)

    def _in_own_slots(self, link: Call, sentence: Sentence) -> Term:
        slots: dict[Term, Term] = {}
        for variable in dict.fromkeys(variables_in(link)):
            found = [Name(one.declared.slot) for one in self._names.find(variable, sentence.number)]
            if len(found) != 1 or found[0] in slots.values():  # Or it compares two elements of one list.
                raise NotUnderstood
            is_length = not subscripts_of(variable) or link.operands[0] == 1
            slots[variable] = found[0]
            slots[call("bars", variable)] = call("len" if is_length else "abs", found[0])
        return Call(link.function, tuple(simplified(substituted(side, slots)) for side in link.operands))


def _of_section(section: Sequence[Sentence]) -> Iterator[Declared]:
    for piece in pieces_of(section):
        for value in (one for one in piece.values if one.letter):
            is_listed = piece.rows is not None or value.size is not None or value.letter in piece.indexed
            yield Declared("", value.letter, value.subscript, is_listed, value.sentence, value.first_index)


def _of_formulas(sentences: Sequence[Sentence], *, is_block: bool) -> Iterator[Declared]:
    """The variables of the formulas, by first mention. In a format block, any subscript is an index."""
    seen = set() if is_block else {("i", ""), ("j", "")}
    groups = (group for one in sentences for chain in one.formulas.values() for group in chain.groups)
    for variable in (one for group in groups for whole in collapsed(group) for one in variables_in(whole)):
        letter = base_of(variable)
        subscript = "" if is_block else fixed_subscript(variable)
        if seen.isdisjoint([(letter, subscript), (letter, "")]):
            seen.add((letter, subscript))
            yield Declared("", letter, subscript, is_listed=bool(subscripts_of(variable)) and not subscript)
