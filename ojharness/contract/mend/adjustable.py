"""The parts of a condition that can be given another value: a name, a cell, or a summary of a list."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from ojharness.contract.language.expressions import TAG, Env, Term, position_name, term_function
from ojharness.contract.language.sampling.state import DeadEnd, DrawState
from ojharness.contract.language.series import Series, list_and_field
from ojharness.contract.language.tree import Array, Field, Repeat, Tagged
from ojharness.contract.mend.scale import DrawerOf, Scale
from ojharness.contract.mend.spreading import Room, with_largest, with_smallest, with_sum

_OTHER_VALUES = 12
_MISSES_AT_ONE_LENGTH = 20  # Repeats after which the words of a length count as used up.


class Adjustable(ABC):
    """A term whose value can be set by replacing the value of `name`. Nothing is changed in place.

    With a `draw`, a change is random and keeps the look of a list. Without, it is the simplest.
    """

    is_number = True
    is_size = False  # Whether it is a count that the cap on sizes holds for.

    def __init__(self, term: Term, name: str) -> None:
        self.term, self.name, self.present = term, name, term_function(term)

    @abstractmethod
    def span(self, env: Env) -> tuple[int, int, int]:
        """The fewest, the present and the most steps."""

    @abstractmethod
    def value_at(self, steps: int, env: Env) -> Any: ...

    @abstractmethod
    def adjusted(self, steps: int, env: Env, draw: DrawState | None) -> Any:
        """What `name` must become for the term to have so many steps. Raises DeadEnd if nothing will do."""


class SingleValue(Adjustable):
    """One value, which may be a word."""

    def __init__(self, term: Term, name: str, scale: Scale) -> None:
        super().__init__(term, name)
        self.scale, self.is_number = scale, scale.is_number
        self.is_size = term[0] == "name" and scale.is_plain and scale.drawer.is_size and not scale.drawer.pin

    def span(self, env: Env) -> tuple[int, int, int]:
        low, high = self.scale.bounds(env)
        return low, self.scale.to_steps(self.present(env)), high

    def value_at(self, steps: int, env: Env) -> Any:
        return self.scale.from_steps(steps)

    def adjusted(self, steps: int, env: Env, draw: DrawState | None) -> Any:
        return self.with_value(self.scale.from_steps(steps), env, draw)

    def with_value(self, value: Any, env: Env, draw: DrawState | None) -> Any:
        if not self.scale.allows(value, env):
            raise DeadEnd
        return value

    def other_words(self, draw: DrawState | None) -> list[Any]:
        """A few choices or characters to try in place of the present one."""
        if self.scale.options:
            words = self.scale.options[:_OTHER_VALUES]
        else:
            most = min(self.scale.domain.widest_steps[1], _OTHER_VALUES)
            words = [word for word in map(self.scale.from_steps, range(most + 1)) if word != " "]
        return draw.rng.sample(words, len(words)) if draw else words


class Cell(SingleValue):
    """`a[i]`, `w[i]`, `s[i]` or `grid[i][j]`. A value that must not repeat trades places instead."""

    def __init__(self, term: Term, name: str, scale: Scale, series: Series | None, path: list[Term]) -> None:
        super().__init__(term, name, scale)
        self.series, self.path = series, [term_function(index) for index in path]
        self.is_counted = False
        self.peers: list[Cell] = []  # The cells of the same list that conditions name outright.

    def place(self, env: Env) -> tuple[int, ...]:
        return tuple(index(env) - 1 for index in self.path)

    def span(self, env: Env) -> tuple[int, int, int]:
        return super().span(self._in_row(env))

    def _in_row(self, env: Env) -> Env:
        if not self.series or self.series.is_uniform:
            return env
        at = self.place(env)[0]
        row = env[self.name][at] if self.series.field else {}
        return env | row | {position_name(self.name): at + 1}

    def with_value(self, value: Any, env: Env, draw: DrawState | None) -> Any:
        old, place, series = self.present(env), self.place(env), self.series
        whole = series.values(env[self.name]) if series else env[self.name]
        if isinstance(_at(whole, place[:-1]), str):
            pin = self.scale.drawer.pin
            if len(value) != 1 or (pin and pin.words) or value not in self.scale.domain.symbol.letters:
                raise DeadEnd
        else:
            super().with_value(value, self._in_row(env), draw)
        if series and series.direction and len(place) == 1 and self.scale.is_plain:
            whole = _sorted_around(whole, place[0], value, series)
        elif self.is_counted or (series and series.is_distinct and len(place) == 1):
            taken = places_of(self.peers, env)
            if spots := [spot for spot in _spots(whole, value, len(place)) if spot not in taken]:
                whole = _replaced(whole, draw.rng.choice(spots) if draw else spots[-1], old)
        whole = _replaced(whole, place, value)
        return series.with_values(env[self.name], whole) if series else whole


class Tag(Cell):
    """`type[i]`. Another tag needs other fields, so the row trades places with one that has it."""

    def with_value(self, value: Any, env: Env, draw: DrawState | None) -> Any:
        rows, (at,), taken = list(env[self.name]), self.place(env), places_of(self.peers, env)
        others = [other for other, row in enumerate(rows) if row[TAG] == value and (other,) not in taken]
        if not others:
            raise DeadEnd
        other = draw.rng.choice(others) if draw else others[-1]
        rows[at], rows[other] = rows[other], rows[at]
        return rows


class Summary(Adjustable):
    """`sum`, `max` or `min` over numbers."""

    def __init__(self, term: Term, series: Series, scale: Scale) -> None:
        super().__init__(term, series.node.name)
        self.series, self.scale, self.kind = series, scale, term[0]
        self.peers: list[Cell] = []  # These stay as they are.

    def room(self, env: Env) -> Room:
        return Room(*self.scale.bounds(env), int(self.series.is_distinct))

    def steps(self, env: Env) -> list[int]:
        values = self.series.values(env[self.name])
        return values if self.scale.is_plain else list(map(self.scale.to_steps, values))

    def _fixed(self, env: Env) -> set[int]:
        return {place[0] for place in places_of(self.peers, env)} if self.kind == "sum" else set()

    def span(self, env: Env) -> tuple[int, int, int]:
        steps, room, fixed = self.steps(env), self.room(env), self._fixed(env)
        if self.kind == "sum":
            (low, high), rest = room.sums(len(steps) - len(fixed)), sum(steps[at] for at in fixed)
            return low + rest, sum(steps), high + rest
        if not steps:
            raise DeadEnd
        stairs = room.gap * (len(steps) - 1)
        if self.kind == "largest":
            return room.low + stairs, max(steps), room.high
        return room.low, min(steps), room.high - stairs

    def value_at(self, steps: int, env: Env) -> Any:
        if self.kind != "sum" or not (options := self.scale.options):
            return self.scale.from_steps(steps)
        count = len(self.series.values(env[self.name]))  # It is exact for evenly spaced choices.
        return count * options[0] + steps * (options[-1] - options[0]) // max(len(options) - 1, 1)

    def adjusted(self, steps: int, env: Env, draw: DrawState | None) -> Any:
        new, fixed = list(self.steps(env)), self._fixed(env)
        free = [at for at in range(len(new)) if at not in fixed]
        if draw and not self.series.direction:
            draw.rng.shuffle(free)  # Or what is left over would always go to the same end.
        spread = {"sum": with_sum, "largest": with_largest, "smallest": with_smallest}[self.kind]
        if self.series.direction < 0:
            free.reverse()
        wanted = steps - sum(new[at] for at in fixed)
        moved = spread([new[at] for at in free], wanted, self.room(env), draw is not None)
        for at, step in zip(free, moved, strict=True):
            new[at] = step
        return self.series.with_values(env[self.name], self.values_at(new, env, draw))

    def values_at(self, steps: list[int], env: Env, draw: DrawState | None) -> list[Any]:
        return steps if self.scale.is_plain else list(map(self.scale.from_steps, steps))


class Lengths(Summary):
    """`sum`, `max` or `min` over the lengths of words."""

    def room(self, env: Env) -> Room:
        return Room(*self.scale.bounds(env))

    def steps(self, env: Env) -> list[int]:
        return list(map(len, self.series.values(env[self.name])))

    def value_at(self, steps: int, env: Env) -> Any:
        return steps

    def values_at(self, steps: list[int], env: Env, draw: DrawState | None) -> list[Any]:
        words, domain = self.series.values(env[self.name]), self.scale.domain
        if draw:
            draw.spend(max(sum(steps) - sum(map(len, words)), 0) // 8)
        elif sum(steps) > 2 * sum(map(len, words)) + 100_000:
            raise DeadEnd
        words = [self._resized(word, length, draw) for word, length in zip(words, steps, strict=True)]
        if draw and self.series.is_distinct:
            self._tell_apart(words, self.room(env).high, draw)
        return [domain.nearest(word, env) for word in words]

    def _resized(self, word: str, length: int, draw: DrawState | None) -> str:
        if length > len(word):
            letters = word.replace(" ", "") or self.scale.from_steps(0)
            missing = length - len(word)
            return word + ("".join(draw.rng.choices(letters, k=missing)) if draw else letters[0] * missing)
        return word[:length].rstrip(" ").ljust(length, word.lstrip(" ")[:1] or " ")

    def _tell_apart(self, words: list[str], longest: int, draw: DrawState) -> None:
        """Short words run out, so some must grow. Longer ones then give up as many letters."""
        letters = [self.scale.from_steps(step) for step in range(self.scale.domain.widest_steps[1] + 1)]
        letters, rng = [letter for letter in letters if letter != " "], draw.rng
        seen: set[str] = set()
        debt = shortest = misses = 0
        for done, at in enumerate(sorted(range(len(words)), key=lambda at: len(words[at]))):
            was = len(words[at])
            shortest = shortest if done else was
            word = self._resized(words[at], max(was + (-debt // (len(words) - done)), shortest), draw)
            while word in seen:
                misses += 1
                if misses > _MISSES_AT_ONE_LENGTH:
                    if len(word) >= longest:
                        raise DeadEnd
                    shortest, misses = len(word) + 1, 0
                word = "".join(rng.choices(letters, k=max(len(word), shortest)))
            seen.add(word)
            words[at], debt, misses = word, debt + len(word) - was, 0


def adjustable_part(
    term: Term, nodes: dict[str, Field | Array | Repeat], drawer: DrawerOf
) -> Adjustable | None:
    """The term as an adjustable part, if it is one and lies in one of the `nodes`, which may change."""
    if term[0] == "name":
        node = nodes.get(term[1])
        return SingleValue(term, node.name, Scale(node, drawer)) if isinstance(node, Field) else None
    if term[0] in ("cell", "field_of"):
        return _cell(term, nodes, drawer)
    if term[0] not in ("sum", "largest", "smallest"):
        return None
    of_lengths = term[1][0] == "lengths"
    whole = term[1][1] if of_lengths else term[1]
    name, field = list_and_field(whole)
    if not isinstance(node := nodes.get(name), Array | Repeat):
        return None
    series = Series(node, field)
    element = series.element
    if not isinstance(element, Field | Array) or (isinstance(element, Array) and element is not node):
        return None
    if series.is_size or not series.is_uniform or of_lengths != bool(element.domain.length):
        return None
    return (Lengths if of_lengths else Summary)(term, series, Scale(element, drawer))


def places_of(cells: Iterable[Cell], env: Env) -> set[tuple[int, ...]]:
    """The positions of these cells, but for those that lie outside their list."""
    places = set()
    for cell in cells:
        try:
            cell.present(env)
        except ArithmeticError:
            continue
        places.add(cell.place(env))
    return places


def _cell(term: Term, nodes: dict[str, Field | Array | Repeat], drawer: DrawerOf) -> Cell | None:
    whole, field = term, None
    path: list[Term] = []
    while whole[0] in ("cell", "field_of", "column"):
        if whole[0] == "cell":
            path.insert(0, whole[2])
        elif field:
            return None
        else:
            field = whole[2][1]
        whole = whole[1]
    if whole[0] != "name" or not (node := nodes.get(whole[1])):
        return None
    if isinstance(node, Field):
        return Cell(term, node.name, Scale(node, drawer), None, path)
    series = element = Series(node, field)
    if field == TAG and isinstance(node, Repeat) and isinstance(tagged := node.body[0], Tagged):
        return Tag(term, node.name, Scale(Field(TAG, tagged.tags), drawer), series, path)
    while isinstance(element.element, Repeat):
        element = Series(element.element, None)
    if not element.element or series.is_size:
        return None
    return Cell(term, node.name, Scale(element.element, drawer), series, path)


def _at(whole: Any, place: tuple[int, ...]) -> Any:
    return _at(whole[place[0]], place[1:]) if place else whole


def _replaced(whole: Any, place: tuple[int, ...], value: Any) -> Any:
    if not place:
        return value
    at = place[0]
    inner = _replaced(whole[at], place[1:], value)
    return whole[:at] + (inner if isinstance(whole, str) else [inner]) + whole[at + 1 :]


def _spots(whole: Any, value: Any, depth: int) -> list[tuple[int, ...]]:
    """Some places that hold the value: the first and the last few of each row."""
    if depth > 1:
        return [(at, *rest) for at, row in enumerate(whole) for rest in _spots(row, value, depth - 1)]
    found: list[tuple[int, ...]]
    found = [(at,) for at, one in enumerate(whole) if one == value] if value in whole else []
    return found[:4] + found[4:][-4:]


def _sorted_around(values: list[int], at: int, value: int, series: Series) -> list[int]:
    """A sorted list with a new value at one position, and the others moved as little as keeps the order."""
    step = series.direction if series.is_distinct else 0
    before, after = (min, max) if series.direction > 0 else (max, min)
    return [(before if k < at else after)(old, value + (k - at) * step) for k, old in enumerate(values)]
