"""Stated comparisons as the ends of ranges, where a generator can meet them without trial and error.

`1 <= k <= n <= 2e5` is three rules. Each becomes a bound on whichever of its values is read last. Then what
is read earlier gets the bounds that leave the later values room: here `n >= 1`, or `k <= 2e5` if k is first.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ojharness.inference.facts import (
    Bound,
    Decimals,
    Fact,
    Form,
    Integers,
    Origin,
    Pattern,
    Rule,
    Side,
    Total,
)
from ojharness.inference.rounding import Number
from ojharness.inference.samples import Samples
from ojharness.inference.terms import (
    Call,
    Name,
    Term,
    call,
    names_in,
    parts_of,
    shifted,
    substituted,
    value_of,
)


def as_ranges(facts: Sequence[Fact], samples: Samples) -> list[Fact]:
    """The same facts, with bounds in place of the rules that can be bounds."""
    ranges = _Ranges(facts, samples)
    others = [fact for fact in facts if not ranges.take(fact)]
    for fact in others:
        ranges.cap_parts(fact)
        ranges.span_options(fact)
    ranges.leave_room()
    return [*others, *ranges.facts()]


class _Ranges:
    """The bounds so far."""

    def __init__(self, facts: Sequence[Fact], samples: Samples) -> None:
        self._samples = samples
        self._forms = {fact.name: fact for fact in facts if isinstance(fact, Form)}
        self._bounds: list[Bound] = []

    def take(self, fact: Fact) -> bool:
        """Turn a fact into bounds, if it can be. Returns whether it was."""
        if isinstance(fact, Bound) and names_in(fact.subject)[0] in self._samples.positions:
            self._bounds.append(fact)
            return True
        if not isinstance(fact, Rule):
            return False
        bounds = self._bounds_of(fact.condition, fact.origin)
        self._bounds += bounds
        return bool(bounds)

    def _bounds_of(self, condition: Term, origin: Origin) -> list[Bound]:
        """The bounds that say the same as a condition. Empty if there are none."""
        match condition:
            case Call(">" | ">=" as sign, (left, right)):
                return self._bounds_of(call(sign.replace(">", "<"), right, left), origin)
            case Call("<" | "<=" as sign, (Call("abs", (Name() as value,)), limit)):
                opposite = -limit if isinstance(limit, int | Decimal) else call("neg", limit)
                highs = self._bounds_of(call(sign, value, limit), origin)
                lows = self._bounds_of(call(sign, opposite, value), origin)
                return highs + lows if highs and lows and highs[0].subject == value else []
            case Call("<" | "<=" as sign, (left, right)):
                gap = self._step(condition) if sign == "<" else 0
                found = self._bound(left, "high", shifted(right, -gap), origin)
                return found or self._bound(right, "low", shifted(left, gap), origin)
            case Call("==", (left, right)):
                for subject, limit in ((left, right), (right, left)):
                    is_plain = not names_in(limit) or (
                        isinstance(subject, Call) and subject.function == "len"
                    )
                    low = self._bound(subject, "low", limit, origin) if is_plain else []
                    if low:
                        return low + self._bound(subject, "high", limit, origin)
        return []

    def _bound(self, subject: Term, side: Side, limit: Term, origin: Origin) -> list[Bound]:
        """Solve a comparison for one value, by moving the rest over to the limit. Empty if that fails."""
        match subject:
            case Call("+" | "-" as sign, (inner, int(number))):
                return self._bound(inner, side, shifted(limit, -number if sign == "+" else number), origin)
            case Call("+", (first, second)) if self._is_subject(second) and self._is_known(first, second):
                # As in `a + b <= n`.
                return self._bound(second, side, call("-", limit, first), origin) if side == "high" else []
            case Call("-", (first, second)) if self._is_subject(second) and self._is_known(first, second):
                rest = shifted(first, -limit) if isinstance(limit, int) else call("-", first, limit)
                return self._bound(second, "low" if side == "high" else "high", rest, origin)
            case Call("-", (first, second)) if self._is_subject(first) and self._is_known(second, first):
                rest = shifted(second, limit) if isinstance(limit, int) else call("+", limit, second)
                return self._bound(first, side, rest, origin)
            case Call("-", (whole, Call("+", (first, second)))):
                return self._bound(call("-", call("-", whole, first), second), side, limit, origin)
        if self._is_subject(subject) and self._is_known(limit, subject) and not _has_words(limit):
            return [Bound(subject, side, limit, origin)]
        return []

    def _is_subject(self, part: Term) -> bool:
        """Whether a term can have a range: it is a number of the input, or a length."""
        match part:
            case Name(slot):
                return slot in self._samples.positions and self._samples.is_number(slot)
            case Call("len", (Name(slot),)):
                return slot in self._samples.positions
        return False

    def _is_known(self, limit: Term, subject: Term) -> bool:
        """Whether the limit can be computed when the subject is read."""
        samples = self._samples
        [slot] = names_in(subject)
        match limit:
            case Call("index", (Name(rows),)):
                return any(holder.name == rows for holder in samples.positions[slot].lists)
            case Call("cell", (Name(whole), position)) if whole in samples.positions:
                is_earlier = samples.positions[whole].order < samples.positions[slot].order
                is_outside = samples.positions[whole].holder not in samples.positions[slot].lists
                return is_earlier and is_outside and self._is_known(position, subject)
            case Call("sum" | "count" | "cell", _) | Call("min" | "max" | "gcd", (_,)):
                return False
            case Call(_, operands):
                return all(self._is_known(operand, subject) for operand in operands)
            case Name(other):
                return other in samples.positions and samples.is_known_at(other, slot)
        return True

    def _step(self, condition: Term) -> Number:
        """The least difference between a condition's sides: 1, or a unit of the last decimal place."""
        places = [0]
        for slot in names_in(condition):
            if slot in self._samples.positions and self._samples.is_number(slot):
                spelling = self._forms[slot].spelling if slot in self._forms else None
                seen = [len(token.partition(b".")[2]) for token in self._samples.tokens(slot)]
                places += [spelling.most_places] if isinstance(spelling, Decimals) else seen
        places += [
            -int(part.as_tuple().exponent) for part in parts_of(condition) if isinstance(part, Decimal)
        ]
        return Decimal(1).scaleb(-max(places)) if max(places) else 1

    def _of(self, subject: Term, side: Side) -> list[Bound]:
        return [bound for bound in self._bounds if bound.subject == subject and bound.side == side]

    def cap_parts(self, fact: Fact) -> None:
        """Give the limit on a sum or a product to each of its parts that has no upper bound of its own."""
        match fact:
            case Total(amount, limit) | Rule(Call("<=" | "<" | "==", (amount, limit))):
                for part in _positive_parts(amount):
                    lows = [value_of(one.limit, {}) for one in self._of(part, "low")]
                    is_signed = isinstance(part, Name) and not any(
                        low is not None and low >= 0 for low in lows
                    )
                    if self._is_subject(part) and not self._of(part, "high") and not is_signed:
                        self._bounds += self._bound(part, "high", limit, fact.origin)

    def span_options(self, fact: Fact) -> None:
        """Give a value the range that spans all the options of an `or`.

        `p == -1 or 1 <= p <= n` gives p the range -1..n. `u == s or u == t` gives u that of s and t.
        """
        if not (
            isinstance(fact, Rule) and isinstance(fact.condition, Call) and fact.condition.function == "or"
        ):
            return
        options = [self._bounds_within(option, fact.origin) for option in fact.condition.operands]
        for subject, side in dict.fromkeys((one.subject, one.side) for one in options[0]):
            limits = [
                next((one.limit for one in bounds if (one.subject, one.side) == (subject, side)), None)
                for bounds in options
            ]
            widest = [one for one in dict.fromkeys(limits) if one is not None]
            if None not in limits and not self._of(subject, side):
                limit = (
                    widest[0] if len(widest) == 1 else Call("min" if side == "low" else "max", tuple(widest))
                )
                known = value_of(limit, {})
                self._bounds.append(Bound(subject, side, limit if known is None else known, fact.origin))

    def _bounds_within(self, option: Term, origin: Origin) -> list[Bound]:
        match option:
            case Call("and", parts):
                return [bound for part in parts for bound in self._bounds_within(part, origin)]
            case Call("==", (Name(), Name()) as pair):
                earlier, later = sorted(pair, key=lambda one: self._samples.positions[names_in(one)[0]].order)
                return [
                    Bound(substituted(one.subject, {earlier: later}), one.side, one.limit, origin)
                    for one in self._bounds
                    if names_in(one.subject) == names_in(earlier) and one.is_constant
                ]
        return self._bounds_of(option, origin)

    def leave_room(self) -> None:
        """Bound earlier values so that no later range is empty.

        It goes from the last value to the first. Each of a value's lower bounds must be within each upper
        one.
        """
        positions = self._samples.positions
        done: set[Term] = set()
        while waiting := {bound.subject for bound in self._bounds} - done:
            subject = max(waiting, key=lambda one: (positions[names_in(one)[0]].order, isinstance(one, Name)))
            done.add(subject)
            position = positions[names_in(subject)[0]]
            for low in self._of(subject, "low"):
                for high in self._of(subject, "high"):
                    origin = high.origin if low.is_constant else low.origin
                    for bound in self._bounds_of(call("<=", low.limit, high.limit), origin):
                        # A list may be empty, and then what bounds its values bounds nothing else.
                        is_beside = positions[names_in(bound.subject)[0]].table == position.table
                        is_open = not self._of(bound.subject, bound.side)
                        if (is_beside or is_open) and not self._is_implied(bound):
                            self._bounds.append(bound)

    def _is_implied(self, bound: Bound) -> bool:
        """Whether a bound that is there already is as tight."""
        base, offset = _split(bound.limit)
        for other in self._of(bound.subject, bound.side):
            other_base, other_offset = _split(other.limit)
            is_as_tight = other_offset >= offset if bound.side == "low" else other_offset <= offset
            if other_base == base and is_as_tight:
                return True
        is_open = not self._of(bound.subject, bound.side)
        return (
            not is_open
            and not bound.is_constant
            and not any(_split(one.limit)[0] == base for one in self._of(bound.subject, bound.side))
        )

    def facts(self) -> Iterator[Fact]:
        """The tightest bounds of each subject. A number too large to compute becomes a pattern of digits."""
        for subject in dict.fromkeys(bound.subject for bound in self._bounds):
            bounds = [*_tightest(self._of(subject, "low")), *_tightest(self._of(subject, "high"))]
            if not isinstance(subject, Name) or subject.name in self._forms:
                yield from bounds
            elif digits := max(map(_digits_of, bounds)):
                may_be_zero = not any(
                    one.side == "low" and one.is_constant and one.limit != 0 for one in bounds
                )
                positive = f"[1-9][0-9]{{0,{digits - 1}}}"
                regex = f"0|{positive}" if may_be_zero else positive
                yield Form(subject.name, Pattern(regex), bounds[-1].origin)
            else:
                yield from bounds
                if self._samples.integers(subject.name):
                    yield Form(subject.name, Integers(), bounds[0].origin)


def _has_words(limit: Term) -> bool:
    return any(not isinstance(part, int | Decimal | Name | Call) for part in parts_of(limit))


def _positive_parts(amount: Term) -> Iterator[Term]:
    if isinstance(amount, Call) and amount.function in ("+", "*", "sum"):
        for operand in amount.operands:
            yield from _positive_parts(operand)
    else:
        yield amount


def _split(limit: Term) -> tuple[Term | None, Number]:
    """A limit as a formula and a number that is added to it."""
    match limit:
        case int() | Decimal():
            return None, limit
        case Call("+" | "-" as sign, (base, int(number))):
            return base, number if sign == "+" else -number
    return limit, 0


def _tightest(bounds: list[Bound]) -> list[Bound]:
    """Keep the tightest of one side's bounds that differ only by a number, for each source."""
    best: dict[object, Bound] = {}
    for bound in bounds:
        base, offset = _split(bound.limit)
        key = (base, bound.origin.source)
        _, best_offset = _split(best.setdefault(key, bound).limit)
        is_tighter = offset > best_offset if bound.side == "low" else offset < best_offset
        if is_tighter:
            best[key] = bound
    return list(best.values())


def _digits_of(bound: Bound) -> int:
    """How many digits a number may have under an upper bound that is too large to compute. Otherwise 0."""
    match _split(bound.limit)[0]:
        case Call("**", (int(base), int(exponent))) if bound.side == "high" and base > 1:
            return exponent if base == 10 else int(exponent * Decimal(base).log10())
    return 0
