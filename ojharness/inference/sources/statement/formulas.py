"""The formulas among a sentence's tokens: expressions, lists of them, and chains of relations.

Beside the contract language's own functions, a term here may hold `sub(a, i, j)` for a name with subscripts,
`bars(x)` for |x|, `tuple`, `set`, `interval`, `/`, `floor`, `ceil`, `sqrt`, and `...` for an ellipsis.
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

from ojharness.inference.sources.statement.tokens import DOTS, RELATIONS, Token
from ojharness.inference.terms import Call, Name, Term, Word, call, names_in, parts_of

ELLIPSIS = Call(DOTS)

_T = TypeVar("_T")
_DEEPEST = 8  # Brackets within brackets.
_MOST_TOKENS = 150
_LONGEST_NUMBER = 60
_ORDER = {"<": "up", "<=": "up", ">": "down", ">=": "down", "==": "same", "!=": "other", "in": "in"}
_BRACKETS = {"⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil"), "|": ("|", "bars")}


class Chain(NamedTuple):
    """Groups of terms with a relation between each two, as in `1 <= a, b <= n`. One group is a plain list."""

    groups: tuple[tuple[Term, ...], ...]
    relations: tuple[str, ...] = ()

    @property
    def terms(self) -> list[Term]:
        return [term for group in self.groups for term in group]


class _NoFormula(Exception):
    """The tokens do not go on as the grammar needs."""


class _Item(NamedTuple):
    """An expression in a run of them, with the comma or relation before it."""

    separator: Token | None
    term: Term
    end: int


def formula_at(tokens: Sequence[Token], start: int) -> tuple[Chain, int] | None:
    """The formula that begins at a token, with the position after it."""
    items = _Parser(tokens, start).items()
    if not items:
        return None
    items = items[: _length_of_first(items)]
    groups: list[list[Term]] = [[]]
    relations = []
    for item in items:
        if item.separator and item.separator.text in RELATIONS:
            relations.append(item.separator.text)
            groups.append([])
        groups[-1].append(item.term)
    return Chain(tuple(map(tuple, groups)), tuple(relations)), items[-1].end


def expression_in(tokens: Sequence[Token]) -> Term | None:
    """The term that is all of these tokens."""
    found = formula_at(tokens, 0)
    return found[0].terms[0] if found and found[1] == len(tokens) and len(found[0].terms) == 1 else None


def base_of(term: Term) -> str:
    """The name of a plain or subscripted variable. Of any other term, nothing."""
    match term:
        case Name(name) | Call("sub", (Name(name), *_)):
            return name
    return ""


def subscripts_of(term: Term) -> tuple[Term, ...]:
    return term.operands[1:] if isinstance(term, Call) and term.function == "sub" else ()


def members_of(term: Term) -> tuple[Term, ...]:
    """The members of a tuple, or else the term alone."""
    return term.operands if isinstance(term, Call) and term.function == "tuple" else (term,)


def variables_in(whole: Term) -> Iterator[Term]:
    if base_of(whole):
        yield whole
    elif isinstance(whole, Call):
        for operand in whole.operands:
            yield from variables_in(operand)


def is_constant(term: Term) -> bool:
    return not names_in(term) and ELLIPSIS not in parts_of(term)


def _length_of_first(items: list[_Item]) -> int:
    """How many items make the first formula. A comma may join two names, or part two formulas."""
    relations = [at for at, item in enumerate(items) if item.separator and item.separator.text in RELATIONS]
    if not relations:
        return _length_of_list(items)
    if cut := _cut_before_relation(items, relations[0]):
        return min(cut, _length_of_list(items))
    for number, (start, end) in enumerate(zip(relations, [*relations[1:], len(items)], strict=True)):
        if end - start > 1 and not _is_one_group(items, start, end, relations[number:], number):
            return start + 1
    return len(items)


def _length_of_list(items: list[_Item]) -> int:
    """Names make a list, and so do the terms of a sequence with an ellipsis."""
    if any(item.term == ELLIPSIS for item in items):
        return len(items)
    length = next((at for at, item in enumerate(items) if not base_of(item.term)), len(items))
    return max(length, 1)


def _cut_before_relation(items: list[_Item], relation: int) -> int:
    """Where the left side of the first relation begins, as in `integers n, m, 1 <= n`."""
    sign = items[relation].separator
    for at in range(relation - 1, 0, -1):
        comma, term = items[at].separator, items[at].term
        is_outside = comma and sign and sign.formula and comma.formula != sign.formula
        if is_outside or is_constant(term) or is_constant(items[at - 1].term):
            return at
    return 0


def _is_one_group(items: list[_Item], start: int, end: int, relations: list[int], before: int) -> bool:
    """Whether the items from `start` to `end` all share the relations around them.

    `relations` are the places of the relation at `start` and of the later ones. `before` counts the earlier
    ones.
    """
    signs = [separator for at in relations[:2] if (separator := items[at].separator)]
    terms = [item.term for item in items[start:end]]
    is_inside = all(
        item.separator and item.separator.formula == signs[0].formula for item in items[start:end]
    )
    if not signs[1:]:
        are_options = signs[0].text == "==" and (all(map(is_constant, terms)) or ELLIPSIS in terms)
        is_plain_list = signs[0].formula or signs[0].text != "=="
        return are_options or bool(
            is_inside and is_plain_list and not before and not any(map(is_constant, terms))
        )
    earlier = {item.term for item in items[:start] if base_of(item.term)}
    if any(map(is_constant, terms)) or any(part in earlier for one in terms[1:] for part in parts_of(one)):
        return False
    if _ORDER[signs[0].text] != _ORDER[signs[1].text] or _ORDER[signs[0].text] not in ("up", "down"):
        return False
    if not is_constant(items[start - 1].term):
        if len({any(map(subscripts_of, variables_in(one))) for one in terms}) > 1:
            return False  # As in `1 <= k <= n, a_i <= 9`.
        if not before and (base_of(items[end].term) or not signs[0].formula):
            return False  # As in `a < b, c < d`.
    if before and len(relations) > 2 and not is_constant(items[end].term):
        return False
    return is_inside or not before


class _Parser:
    """Recursive descent. Where an optional part fails, the position is put back."""

    def __init__(self, tokens: Sequence[Token], start: int) -> None:
        self._tokens, self._at = tokens, start
        self._end = min(len(tokens), start + _MOST_TOKENS)
        self._depth, self._is_in_bars = 0, False
        self._has_relation = False
        self._failed: set[int] = set()  # Where no value begins. Backtracking would try again and again.

    def items(self) -> list[_Item]:
        """Parse expressions for as long as commas or relations join them."""
        items: list[_Item] = []
        separator: Token | None = None
        while True:
            follows_in = separator is not None and separator.text == "in"
            term = self._attempt(self._member if follows_in else self._item)
            if term is None:
                break
            items.append(_Item(separator, term, self._at))
            separator = self._take(",", *RELATIONS) or self._unwritten_comma(term)
            if separator is None:
                break
            self._has_relation |= separator.text in RELATIONS
        return items

    def _unwritten_comma(self, previous: Term) -> Token | None:
        """A comma, where one is meant and not written.

        An ellipsis often lacks a comma, and the terms of a sequence may have only spaces between them.
        """
        if (token := self._peek()) is None:
            return None
        is_next = token.text == base_of(previous) and subscripts_of(previous) and not self._has_relation
        is_listed = (
            token.is_sign(DOTS)
            or (token.kind == "name" and is_next)
            or (token.kind in ("name", "literal") and previous == ELLIPSIS)
        )
        return token._replace(kind="sign", text=",") if is_listed else None

    def _peek(self, ahead: int = 0) -> Token | None:
        return self._tokens[self._at + ahead] if self._at + ahead < self._end else None

    def _take(self, *signs: str) -> Token | None:
        if (token := self._peek()) and token.is_sign(*signs):
            self._at += 1
            return token
        return None

    def _expect(self, *signs: str) -> Token:
        if (token := self._take(*signs)) is None:
            raise _NoFormula
        return token

    def _attempt(self, parse: Callable[[], _T]) -> _T | None:
        """Parse something optional. On failure the position is put back, and the result is None."""
        state = self._at, self._depth, self._is_in_bars
        try:
            return parse()
        except _NoFormula:
            self._at, self._depth, self._is_in_bars = state
            return None

    def _item(self) -> Term:
        if (token := self._peek()) and token.kind == "literal":
            self._at += 1
            return Word(token.text)
        return self._sum()

    def _member(self) -> Term:
        """What follows ∈: a set or an interval."""
        opening = self._expect("\\{", "{", "[", "(")
        first = self._item()
        if opening.text in "[(" and self._take(",", ";", DOTS):
            last = self._sum()
            closing = self._expect("]", ")")
            return call("interval", first, last, int(opening.text == "("), int(closing.text == ")"))
        members = [first]
        while self._take(","):
            members.append(self._item())
        self._expect("\\}", "}")
        return Call("set", tuple(members))

    def _sum(self) -> Term:
        return self._joined(self._product, "+", "-")

    def _product(self) -> Term:
        return self._joined(self._juxtaposed, "*", "/", "%")

    def _joined(self, operand: Callable[[], Term], *signs: str) -> Term:
        def more() -> Term:
            return call(self._expect(*signs).text, whole, operand())

        whole = operand()
        while (longer := self._attempt(more)) is not None:
            whole = longer
        return whole

    def _juxtaposed(self) -> Term:
        if sign := self._take("-", "+"):
            operand = self._power()
            return call("neg", operand) if sign.text == "-" else operand
        whole = self._power()
        while self._is_factor_next(whole) and (factor := self._attempt(self._power)) is not None:
            whole = call("*", whole, factor)
        return whole

    def _is_factor_next(self, left: Term) -> bool:
        """Whether a factor follows without a sign, as in `2n` or `n(n-1)`, but not `n (the size)`."""
        token, previous = self._peek(), self._tokens[self._at - 1]
        if token is None or token.formula != previous.formula or left == ELLIPSIS:
            return False
        starts_a_value = token.kind == "name" or token.is_sign("(", "frac", "min", "max")
        if not starts_a_value or token.text == base_of(left):
            return False
        is_plainly_product = self._has_relation or token.kind == "sign" or isinstance(left, int)
        return not token.is_spaced or bool(token.formula and is_plainly_product)

    def _power(self) -> Term:
        base = self._value()

        def raised() -> Term:
            self._expect("^")
            return call("**", base, call("neg", self._value()) if self._take("-") else self._power())

        whole = self._attempt(raised)
        return base if whole is None else whole

    def _value(self) -> Term:
        start, token = self._at, self._peek()
        if token is None or start in self._failed or self._depth > _DEEPEST:
            raise _NoFormula
        self._at += 1
        self._depth += 1
        try:
            return self._value_from(token)
        except _NoFormula:
            self._failed.add(start)
            raise
        finally:
            self._depth -= 1

    def _value_from(self, token: Token) -> Term:
        if token.kind == "number" and len(token.text) <= _LONGEST_NUMBER:
            number = Decimal(token.text)
            return int(number) if number == int(number) else number
        if token.kind == "name":
            return self._variable(token)
        if token.kind != "sign":
            raise _NoFormula
        if token.text == DOTS:
            return ELLIPSIS
        if token.text in ("(", "{", "\\{"):
            members = self._members({"(": ")", "{": "}", "\\{": "\\}"}[token.text])
            return members[0] if len(members) == 1 else Call("tuple", members)
        if token.text in _BRACKETS and not (token.text == "|" and self._is_in_bars):
            closing, function = _BRACKETS[token.text]
            outer, self._is_in_bars = self._is_in_bars, token.text == "|"
            inner = self._sum()
            self._is_in_bars = outer
            self._expect(closing)
            return call(function, inner)
        return self._function(token.text)

    def _function(self, name: str) -> Term:
        if name in ("frac", "binom"):
            return call("/" if name == "frac" else name, self._value(), self._value())
        if name == "sqrt":
            return call(name, self._value())
        if name == "sum":
            while self._take("_", "^"):
                self._skip_limit()
            return call("sum", self._product())
        if name in ("min", "max", "gcd", "abs", "len"):
            operands = self._value()
            is_several = isinstance(operands, Call) and operands.function == "tuple"
            return Call(name, operands.operands if isinstance(operands, Call) and is_several else (operands,))
        raise _NoFormula

    def _skip_limit(self) -> None:
        depth = 0
        while token := self._peek():
            self._at += 1
            depth += token.is_sign("{") - token.is_sign("}")
            if depth <= 0:
                return

    def _members(self, closing: str) -> tuple[Term, ...]:
        members = [self._sum()]
        while self._take(",") or members[-1] == ELLIPSIS or self._is_ellipsis_next():
            members.append(self._sum())
        self._expect(closing)
        return tuple(members)

    def _is_ellipsis_next(self) -> bool:
        token = self._peek()
        return token is not None and token.is_sign(DOTS)

    def _variable(self, token: Token) -> Term:
        subscripts: list[Term] = []
        while (more := self._attempt(self._subscripts)) is not None:
            subscripts += more
        return call("sub", Name(token.text), *subscripts) if subscripts else Name(token.text)

    def _subscripts(self) -> tuple[Term, ...]:
        token = self._peek()
        if token and token.kind == "number" and not token.is_spaced and token.text.isdigit():  # As in x1.
            self._at += 1
            return (int(token.text[:_LONGEST_NUMBER]),)
        if token and not token.is_spaced and self._take("["):
            return self._members("]")
        self._expect("_")
        if self._take("{"):
            return self._members("}")
        if (token := self._peek()) and token.kind == "name":  # `a_i[j]` is not `a_{i[j]}`.
            self._at += 1
            return (Name(token.text),)
        return (self._value(),)
