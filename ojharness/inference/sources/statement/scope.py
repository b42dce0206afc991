"""What the variables of one sentence stand for in the layout."""

from collections.abc import Sequence
from functools import reduce
from itertools import product

from ojharness.inference.layout.shapes import ListShape, Run
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.formulas import variables_in
from ojharness.inference.sources.statement.names import Element, Names, is_index, unnamed
from ojharness.inference.terms import Call, Name, Term, call, names_in, parts_of, shifted, substituted

_OF_WHOLE_LISTS = ("sum", "total", "max", "min", "gcd")
_MOST_EXPANSIONS = 32


def folded(sign: str, terms: Sequence[Term]) -> Term:
    """Join terms by one operator, from the left."""
    return reduce(lambda left, right: call(sign, left, right), terms)


class Scope:
    """Resolves variables to slots. Its methods raise NotUnderstood for what a contract cannot refer to."""

    def __init__(self, names: Names, samples: Samples, sentence: int | None) -> None:
        """Without the number of a sentence, a name means every value that has it."""
        self.names, self.samples, self._sentence = names, samples, sentence

    def elements(self, variable: Term) -> list[Element]:
        return self.names.find(variable, self._sentence)

    def is_read(self, variable: Term) -> bool:
        return bool(self.elements(variable))

    def slots(self, terms: Sequence[Term]) -> list[str]:
        """The slots of the values that the terms mention."""
        variables = [one for whole in terms for one in variables_in(whole)]
        elements = [one for variable in variables for one in self.elements(variable)]
        return list(dict.fromkeys(one.declared.slot for one in elements))

    def holder(self, slot: str) -> Run | ListShape:
        if (holder := self.samples.positions[slot].holder) is None:
            raise NotUnderstood
        return holder

    def is_cell(self, variable: Term) -> bool:
        return any(map(self.cell, self.elements(variable)))

    def cell(self, element: Element) -> Term | None:
        """The one fixed element that `a_1`, `a_n` or `s_{1,1}` is. None if an index runs over the list."""
        declared, indices = element
        positions = self.samples.positions
        for variable in (one for index in indices for one in variables_in(index)):
            if all(positions[slot].lists for slot in self.slots([variable])):
                return None
        if not indices:
            return None
        lists = positions[declared.slot].lists
        cell: Term = Name(lists[0].name if lists and indices[1:] else declared.slot)
        for index in indices:
            position = self.in_slots(index)[0] if names_in(index) else index
            cell = call("cell", cell, shifted(position, 1 - declared.first_index))
        return cell

    def in_slots(self, whole: Term) -> list[Term]:
        """Restate a term in slots, once for each value that its variables stand for."""
        whole = substituted(whole, self._products(whole) | self._sums(whole))
        found = {variable: self.elements(variable) for variable in variables_in(whole)}
        known = {variable: elements for variable, elements in found.items() if elements}
        counts = {len(elements) for elements in known.values()} - {1}
        if not known or len(counts) > 2 or max(counts, default=1) > _MOST_EXPANSIONS:
            raise NotUnderstood
        if len(counts) > 1:
            choices = list(product(*known.values()))
        else:  # `x_i < m_i` pairs x_1 with m_1.
            turns = range(max(counts, default=1))
            choices = [tuple(one[at % len(one)] for one in known.values()) for at in turns]
        free = [variable for variable in found if variable not in known]
        return [self._substituted(whole, dict(zip(known, choice, strict=True)), free) for choice in choices]

    def _products(self, whole: Term) -> dict[Term, Term]:
        """Replacements that read `nm` as a product, unless a value has that name."""
        products: dict[Term, Term] = {}
        for variable in variables_in(whole):
            if isinstance(variable, Name) and len(variable.name) in (2, 3) and not self.is_read(variable):
                factors = [*map(Name, variable.name)]
                if all(map(self.is_read, factors)):
                    products[variable] = folded("*", factors)
        return products

    def _sums(self, whole: Term) -> dict[Term, Term]:
        """Replacements that spell out the sum of `x_i`, where those are x_1, x_2 and x_3."""
        sums: dict[Term, Term] = {}
        for part in parts_of(whole):
            match part:
                case Call("sum" | "total" as kind, (variable,)) if len(self.elements(variable)) > 1:
                    added = folded("+", [*map(unnamed, self.slots([variable]))])
                    sums[part] = call(kind, added) if kind == "total" else added
        return sums

    def _substituted(self, whole: Term, elements: dict[Term, Element], free: list[Term]) -> Term:
        summed = {
            variable
            for part in parts_of(whole)
            if isinstance(part, Call) and part.function in _OF_WHOLE_LISTS and len(part.operands) == 1
            for variable in variables_in(part)
        }
        running = [one for variable, one in elements.items() if variable not in summed and not self.cell(one)]
        last = max(
            running or elements.values(), key=lambda one: self.samples.positions[one.declared.slot].order
        )
        replacements = {variable: self._index(variable, running) for variable in free}
        for variable, element in elements.items():
            replacements[variable] = self._reference(element, last, is_summed=variable in summed)
        return substituted(whole, replacements)

    def _reference(self, element: Element, last: Element, *, is_summed: bool) -> Term:
        """How a contract refers to an element, where the last of a condition's values is read."""
        slot, last_slot = element.declared.slot, last.declared.slot
        lists = self.samples.positions[slot].lists
        if element.indices and not lists and all(map(is_index, element.indices)):
            return call("letter", Name(slot))
        if is_summed:
            return Name(slot)
        if cell := self.cell(element):
            return cell
        if not lists or self.samples.is_known_at(slot, last_slot):
            return Name(slot)
        if element.indices != last.indices or (slot != last_slot and len(lists) > 1):
            raise NotUnderstood
        if slot == last_slot:
            return Name(slot)
        return call("cell", Name(slot), call("index", Name(self.holder(last_slot).name)))

    def _index(self, variable: Term, elements: list[Element]) -> Term:
        """Translate an index, such as the `i` of `p_i < i`, into a position in its list."""
        for declared, indices in elements:
            if not (lists := self.samples.positions[declared.slot].lists):
                continue
            if indices == (shifted(variable, 1),):  # As in "the j-th line has p_{j+1}".
                return call("index", Name(lists[-1].name))
            if variable in indices:
                holder = lists[min(indices.index(variable), len(lists) - 1)] if indices[1:] else lists[-1]
                first = declared.first_index if holder is lists[-1] else 1
                return shifted(call("index", Name(holder.name)), first - 1)
        raise NotUnderstood
