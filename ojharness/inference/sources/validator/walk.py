"""One pass over a validator's steps, with terms in place of values.

A loop's body is followed once. A variable that the body sets begins as `before(variable)`, its value from the
turn before. What the body makes of it shows whether it adds up a total or remembers the previous element.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, assert_never

from ojharness.inference.facts import Decimals, Integers, Letters, length_of
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import Rest, Run, Until
from ojharness.inference.reading import Reading
from ojharness.inference.sources.validator.algebra import Algebra
from ojharness.inference.sources.validator.findings import Findings, LoopList, is_statable
from ojharness.inference.sources.validator.lines import ByTurn, Piece, layout_of, loop_pieces
from ojharness.inference.sources.validator.script import (
    REFUSAL,
    UNKNOWN,
    Assign,
    Branch,
    Ending,
    Function,
    Gap,
    Jump,
    Loop,
    NumberToken,
    Read,
    Require,
    Skip,
    Step,
    WordToken,
    jumps_out_of,
    reads_input,
    variables_set_by,
)
from ojharness.inference.sources.validator.turns import order_rules, truth_by_turn
from ojharness.inference.sources.validator.words import word_form
from ojharness.inference.terms import Call, Name, Term, Word, call, names_in, parts_of, substituted

_MOST_PLACES = 18


class _Column(NamedTuple):
    """An array of the validator that holds one value of each row of a list."""

    value: Name
    rows: LoopList
    position: Term  # Of the row that is being read, as the validator counts.


def reading_of(script: Sequence[Step]) -> Reading:
    """Follow a script once, and return what every input that it accepts must keep."""
    walk = _Walk()
    walk.follow(script)
    pieces = walk.pieces if walk.pieces[-1:] == [Gap.NEWLINE] else [*walk.pieces, Gap.NEWLINE]
    return walk.findings.reading(layout_of(pieces))


class _Walk:
    """What the validator's variables hold at one point, and what it has read up to there."""

    def __init__(self) -> None:
        self.findings, self.pieces = Findings(), list[Piece]()
        self._algebra = Algebra()
        self._variables: dict[str, Term | _Column] = {}
        self._rows: LoopList | None = None  # The innermost loop.
        self._waiting: list[Require] = []  # Its conditions that use a variable from the turn before.

    def follow(self, steps: Sequence[Step]) -> None:
        for at, step in enumerate(steps):
            match step:
                case Read():
                    self._read(step)
                case Gap() | Skip():
                    self.pieces.append(step)
                case Assign():
                    self._assign(step)
                case Require():
                    self._require(step.condition, step.quote)
                case Loop():
                    self._loop(step)
                case Branch():
                    self._branch(step)
                case Function():
                    self.follow(step.body)
                case Jump():
                    pass
                case _:
                    assert_never(step)
            if jumps_out_of([step]):  # Some inputs never meet the rest.
                return self._pass_over(steps[at + 1 :])
        return None

    def _pass_over(self, steps: Sequence[Step]) -> None:
        """Allow for steps that are not followed: what they set, and what they read, is unknown."""
        self._variables.update(dict.fromkeys(variables_set_by(steps), UNKNOWN))
        if reads_input(steps):
            self.pieces.append(Skip())

    def _value(self, term: Term) -> Term:
        """A term over the validator's variables, as one over the values of the input."""
        match term:
            case Name(variable):
                held = self._variables.get(variable, UNKNOWN)
                return UNKNOWN if isinstance(held, _Column) else held
            case Call("cell", (whole, position)):
                return self._cell(whole, self._value(position))
            case Call("in", (wanted, whole)) if (column := self._column(whole)) and self._has_ended(
                column.rows
            ):
                value = self._value(wanted)
                is_alike = self._algebra.kind(value) == self._algebra.kind(column.value)
                return call("in", value, column.value) if is_alike else UNKNOWN
            case Call("sized", (length,)):
                return call("sized", self._value(length))
            case Call("len", (whole,)) if isinstance(sized := self._value(whole), Call):
                return sized.operands[0] if sized.function == "sized" else UNKNOWN
            case Call(function, operands):
                return self._algebra.apply(function, *map(self._value, operands))
        return term

    def _column(self, variable: Term) -> _Column | None:
        held = self._variables.get(variable.name) if isinstance(variable, Name) else None
        return held if isinstance(held, _Column) else None

    def _has_ended(self, rows: LoopList) -> bool:
        """Whether a loop lies behind, so that its arrays are complete."""
        inner = self._rows
        while inner and inner is not rows:
            inner = inner.outer
        return inner is None

    def _cell(self, whole: Term, position: Term) -> Term:
        """The value of `whole[position]`: a character of a word, or the present or previous row's value."""
        apply = self._algebra.apply
        if not (column := self._column(whole)):
            word = self._value(whole)
            is_character = isinstance(word, Name) and self._algebra.kind(word) == "word"
            is_fixed = isinstance(position, int) and position >= 0
            return call("cell", word, apply("+", position, 1)) if is_character and is_fixed else UNKNOWN
        if self._has_ended(column.rows):
            return UNKNOWN
        is_set_once = column.rows.changed[names_in(whole)[0]] == 1
        if is_set_once and position == apply("-", column.position, 1):
            return call("previous", column.value)
        return column.value if position == column.position else UNKNOWN

    def _assign(self, step: Assign) -> None:
        value = self._value(step.value)
        if step.position is None:
            self._variables[step.variable] = value
            return
        position, rows = self._value(step.position), self._rows
        self._variables[step.variable] = UNKNOWN
        if rows and isinstance(value, Name) and self.findings.holders[value.name] is rows:
            match position:
                case Call("+" | "-", (turn, int())) | turn if turn == rows.position:
                    self._variables[step.variable] = _Column(value, rows, position)

    def _read(self, step: Read) -> None:
        name = self.findings.new_value(step.title, self._rows)
        if isinstance(step.token, NumberToken):
            self._read_number(name, step.token, step.quote)
        else:
            self._read_word(name, step.token, step.quote)
        self._variables[step.variable] = value = Name(name)
        rules = {"distinct": call("distinct", value), "rising": call("sorted", value)}
        if isinstance(step.token, NumberToken):
            rules["falling"] = call("sorted", call("neg", value))
        for promise in step.promises if self._rows else ():
            self.findings.add_rule(rules.get(promise, UNKNOWN), step.quote)

    def _read_number(self, name: str, token: NumberToken, quote: str) -> None:
        low, high = self._value(token.low), self._value(token.high)
        self._algebra.declare(name, "integer" if token.is_integer else "decimal", low, high)
        match token.is_integer, *map(self._value, token.places):
            case True, _, _:
                self.findings.add_form(name, Integers(), quote)
            case False, int(fewest), int(most) if 0 <= fewest <= most <= _MOST_PLACES:
                self.findings.add_form(name, Decimals(fewest, most), quote)
        self._bound(Name(name), low, high, quote)
        self.pieces.append(name)

    def _read_word(self, name: str, token: WordToken, quote: str) -> None:
        form = word_form(self._value(token.pattern), token.dialect)
        self._algebra.declare(name, "word")
        has_spaces = form.may_hold_space and token.ending is not Ending.SPACE
        spelling = form.spelling
        if isinstance(spelling, Letters):
            spelling = Letters(spelling.alphabet, is_text=has_spaces)
        if spelling:
            self.findings.add_form(name, spelling, quote)
        is_in_pattern = token.length == (UNKNOWN, UNKNOWN)
        least, most = form.length if is_in_pattern else map(self._value, token.length)
        if least == 0 and token.ending is Ending.SPACE:
            least = 1
        self._bound(length_of(name), least, most, quote)
        if form.may_hold_newline and token.ending is Ending.MATCH:
            self.pieces.append(Skip())
        elif has_spaces or least == 0:
            self.pieces.append(Run(name, Rest.TEXT if has_spaces else Rest.WORD))
        else:
            self.pieces.append(name)

    def _bound(self, subject: Term, low: Term, high: Term, quote: str) -> None:
        for side, sign, limit in (("low", ">=", low), ("high", "<=", high)):
            if self._algebra.kind(limit) not in ("integer", "decimal"):
                continue
            if is_statable(limit):
                self.findings.add_bound(subject, "low" if side == "low" else "high", limit, quote)
            else:
                self._demand(call(sign, subject, limit), quote)

    def _require(self, condition: Term, quote: str) -> None:
        """Note a condition over the validator's variables."""
        match condition:
            case Call("and", conjuncts):
                for conjunct in conjuncts:
                    self._require(conjunct, quote)
            case Call("unique", arrays):
                columns = [column for array in arrays if (column := self._column(array))]
                if len(columns) == len(arrays) and len({(one.rows, one.position) for one in columns}) == 1:
                    self._demand(call("distinct", *(column.value for column in columns)), quote)
            case Call("fresh", (Name(seen), *keys)) if self._rows:
                # A set that is made or changed in the loop may hold only some of its rows.
                values, holders = [*map(self._value, keys)], self.findings.holders
                are_fields = all(isinstance(one, Name) and holders[one.name] is self._rows for one in values)
                if are_fields and seen not in self._rows.changed:
                    self._demand(call("distinct", *values), quote)
            case _:
                self._demand(self._algebra.truth(self._value(condition)), quote)

    def _demand(self, condition: Term, quote: str) -> None:
        """Note a condition over the values of the input."""
        match condition:
            case Call("and", conjuncts):
                for conjunct in conjuncts:
                    self._demand(conjunct, quote)
                return
            case Call(">" | ">=" as sign, (left, right)):
                condition = call(sign.replace(">", "<"), right, left)
        names = set(names_in(condition))
        if not self._rows:
            if names:
                self.findings.add_rule(condition, quote)
        elif any(isinstance(part, Call) and part.function == "before" for part in parts_of(condition)):
            self._waiting.append(Require(condition, quote))
        elif names.intersection(self._rows.values):  # Any other is not checked if the loop has no turn.
            self.findings.add_rule(condition, quote)

    def _branch(self, step: Branch) -> None:
        condition = self._algebra.truth(self._value(step.condition))
        turns = truth_by_turn(condition, self._rows)
        then = tuple(one for one in step.then if isinstance(one, Gap))
        otherwise = tuple(one for one in step.otherwise if isinstance(one, Gap))
        if turns and (then, otherwise) == (step.then, step.otherwise):
            self.pieces.append(ByTurn(*(then if holds else otherwise for holds in turns)))
        elif condition != UNKNOWN and REFUSAL in step.then and not jumps_out_of(step.then):
            self._demand(self._algebra.apply("not", condition), step.quote)
            self.follow(step.otherwise)
        else:
            for inner in step.then:
                if not isinstance(inner, Require):
                    break
                self._require_if(condition, inner, is_after_first=turns == (False, True, True))
            self._pass_over([step])

    def _require_if(self, guard: Term, step: Require, is_after_first: bool) -> None:
        """Note a guarded demand on a list, if the guard only spares an empty list or its first row."""
        if is_after_first:
            for rule in order_rules(self._value(step.condition), self._algebra):
                self.findings.add_rule(rule, step.quote)
        match guard, step.condition:
            case Call(">" | "!=", (length, 0)) | Call(">" | ">=", (length, 1)), Call("unique", (array, *_)):
                if (column := self._column(array)) and column.rows.count == length:
                    self._require(step.condition, step.quote)

    def _loop(self, loop: Loop) -> None:
        if jumps_out_of(loop.body) or not all(isinstance(step, Gap) for step in loop.between):
            return self._pass_over([loop])
        changed, start = variables_set_by(loop.body), self._value(loop.start)
        initial = {variable: self._value(Name(variable)) for variable in changed}
        outer = self._rows, self.pieces, self._waiting
        self._variables.update({variable: self._before(variable) for variable in changed})
        count = None if loop.count is None else self._value(loop.count)
        if loop.counter in changed or not (count is None or self._is_count(count)):
            count = UNKNOWN
        rows = self.findings.new_list(count, self._rows, loop.is_of_cases, changed)
        if loop.counter not in changed:
            first = self._algebra.apply("-", start, 1)
            self._variables[loop.counter] = self._algebra.apply("+", rows.position, first)
        self._rows, self.pieces, self._waiting = rows, [], []
        self.follow(loop.body)
        body, waiting = self.pieces, self._waiting
        self._rows, self.pieces, self._waiting = outer
        if body:
            self._add_list(rows, body, tuple(step for step in loop.between if isinstance(step, Gap)))
        self._leave(rows, initial, waiting)
        self._variables[loop.counter] = UNKNOWN
        return None

    def _is_count(self, count: Term) -> bool:
        is_sum = any(
            isinstance(part, Call) and part.function in ("total", "len", "cell") for part in parts_of(count)
        )
        return is_statable(count) and not is_sum and self._algebra.kind(count) == "integer"

    def _add_list(self, rows: LoopList, body: list[Piece], between: tuple[Gap, ...]) -> None:
        extent: Formula | Until | None = None
        if rows.count is None:
            extent = Until()
        elif rows.count != UNKNOWN:
            extent = Formula.of(rows.count)
        pieces = loop_pieces(rows.name, extent, [*body, ByTurn(between, between, ())])
        rows.is_array = any(isinstance(piece, Run) for piece in pieces)
        self.pieces += pieces

    def _leave(self, rows: LoopList, initial: dict[str, Term], waiting: list[Require]) -> None:
        """Give the variables that a loop sets their values after it, and settle the conditions on them."""
        for variable, start in initial.items():
            before, final = self._before(variable), self._variables[variable]
            if isinstance(final, _Column) and final.rows is rows:
                continue
            self._variables[variable] = UNKNOWN
            conditions = [one for one in waiting if before in parts_of(one.condition)]
            match final:
                case Name(name) if self.findings.holders[name] is rows:
                    for one in conditions:
                        self._follows_previous(
                            substituted(one.condition, {before: call("previous", final)}), start, one.quote
                        )
                case Call("+", (earlier, amount)) if earlier == before and is_statable(amount):
                    total = self._algebra.apply("+", start, call("total", amount, Name(rows.name)))
                    self._variables[variable] = total
                    for one in conditions:
                        self._limits_total(one, before, amount, total)

    def _follows_previous(self, condition: Term, start: Term, quote: str) -> None:
        """Note the order that `ensure(last < x); last = x;` demands, and the first `last` as a bound."""
        for rule in order_rules(condition, self._algebra):
            self.findings.add_rule(rule, quote)
            if isinstance(start, int) and isinstance(rule, Call) and rule.function == "sorted":
                previous = call("previous", Name(names_in(rule)[0]))
                firsts: dict[Term, Term] = {call("+", previous, 1): start + 1, previous: start}
                self.findings.add_rule(substituted(condition, firsts), quote)

    def _limits_total(self, step: Require, before: Term, amount: Term, total: Term) -> None:
        """Note a limit on a running sum as one on the total, since it holds in the last turn too."""
        running = call("+", before, amount)
        match step.condition:
            case Call("<" | "<=" as sign, (left, int() | Decimal() as limit)) if left == running:
                self._demand(call(sign, total, limit), step.quote)
            case Call("<" | "<=" as sign, (share, Call("-", (int() | Decimal() as limit, spent)))):
                if (share, spent) == (amount, before):
                    self._demand(call(sign, total, limit), step.quote)

    def _before(self, variable: str) -> Term:
        """What a variable holds as a turn begins, in a loop that is directly within the present one."""
        return call("before", Word(variable), Word(self._rows.name if self._rows else ""))
