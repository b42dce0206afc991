"""Which value of the input a statement means by `n`, `x_1` or `a_{i,j}`."""

import re
from typing import NamedTuple

from ojharness.inference.sources.statement.formulas import base_of, subscripts_of
from ojharness.inference.terms import Name, Term, names_in, text_of

_INDEX = re.compile(r"[ijk]{1,3}")


class Declared(NamedTuple):
    """A value of the input as the statement calls it. One that it does not name has only its slot."""

    slot: str  # Its name in the layout.
    letter: str = ""
    subscript: str = ""  # The part that is no index, as in x_1 or D_{i,1}.
    is_listed: bool = False
    sentence: int = -1  # The number of the sentence that introduces it.
    first_index: int = 1
    tag: str = ""  # What its line begins with, where lines are of several kinds.

    @property
    def title(self) -> str:
        """Its name for a contract."""
        separator = "_" if self.subscript[:1].isalpha() else ""
        return self.letter + separator + re.sub(r"\W", "", self.subscript.replace(",", "_"))


class Element(NamedTuple):
    """A mention of a value, with the subscripts that are indices."""

    declared: Declared
    indices: tuple[Term, ...] = ()


def unnamed(slot: str) -> Term:
    """A variable for a value that the statement need not have named."""
    return Name(f"#{slot}")


def is_index(subscript: Term) -> bool:
    """Whether a subscript runs over a list, as `i` and `j+1` do."""
    names = names_in(subscript)
    return bool(names) and all(map(_INDEX.fullmatch, names))


def fixed_subscript(variable: Term) -> str:
    """The subscripts that tell one variable from another, and not one element from the next."""
    return ",".join(text_of(one) for one in subscripts_of(variable) if not is_index(one) and _is_plain(one))


def _is_plain(subscript: Term) -> bool:
    return isinstance(subscript, int | Name)


class Names:
    """The values that a statement has introduced."""

    def __init__(self, declared: tuple[Declared, ...] = ()) -> None:
        self.declared = list(declared)

    def find(self, variable: Term, sentence: int | None = None) -> list[Element]:
        """The values that a variable stands for: `x_i` may be both x_1 and x_2.

        Of several with one name, a sentence means the latest that has been introduced.
        """
        letter, subscripts = base_of(variable), subscripts_of(variable)
        if not letter:
            return []
        if letter.startswith("#"):
            return [Element(one) for one in self.declared if one.slot == letter[1:]]
        found = [one for one in self.declared if one.letter == letter]
        if not found and not subscripts and len(letter) > 1 and _INDEX.fullmatch(letter[1:]):
            found = [one for one in self.declared if one.letter == letter[0] and one.is_listed]
            subscripts = tuple(map(Name, letter[1:]))
        if not found and len(letter) > 1 and not subscripts:  # As in `tm` for t_m.
            return [Element(one) for one in self.declared if one.letter + one.subscript == letter]
        if not found and not _INDEX.fullmatch(letter):
            found = [one for one in self.declared if one.letter.lower() == letter.lower()]
        elements = _with_subscripts(found, _apart(subscripts))
        if sentence is None or len({one.declared.title for one in elements}) == len(elements):
            return elements
        introduced = [one.declared.sentence for one in elements]
        if all(one.declared.tag for one in elements) and not min(introduced) <= sentence <= max(introduced):
            return elements
        latest = max((one for one in introduced if one <= sentence), default=min(introduced))
        return [one for one in elements if one.declared.sentence == latest]


def _apart(subscripts: tuple[Term, ...]) -> tuple[Term, ...]:
    """Split a subscript of two letters, since `a_{ij}` has two indices."""
    match subscripts:
        case (Name(letters),) if len(letters) == 2 and letters[0] in "ij":
            return tuple(map(Name, letters))
    return subscripts


def _with_subscripts(found: list[Declared], subscripts: tuple[Term, ...]) -> list[Element]:
    """Choose, among the values with one letter, those that these subscripts mean."""
    written = [text_of(one) for one in subscripts]
    indices = tuple(one for one in subscripts if is_index(one))
    exact = [one for one in found if one.subscript and one.subscript.replace(",", "") == "".join(written)]
    by_field = [one for one in found if one.subscript in written and one.is_listed and indices]
    if exact or by_field:
        return [Element(one, indices) for one in exact or by_field]
    plain = [one for one in found if not one.subscript]
    numbered = [one for one in found if one.subscript]
    if alike := [one for one in plain if one.is_listed == bool(subscripts)]:
        # As where the first of a list stands apart from the others.
        apart = [
            one
            for one in numbered
            if indices and one.subscript in ("0", "1") and alike[0].first_index > int(one.subscript)
        ]
        return [*(Element(one, subscripts) for one in alike), *map(Element, apart)]
    if numbered and len(indices) == len(subscripts) and (subscripts or not plain):
        return [Element(one, indices[:1] if one.is_listed else ()) for one in numbered]
    return [Element(one, subscripts) for one in plain]
