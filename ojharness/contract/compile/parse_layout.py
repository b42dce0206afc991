"""The `lines` block."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ojharness.base.yamlnodes import Node
from ojharness.contract.compile.joined_words import joined_pieces, refuse_torn_line, refuse_unclear_cuts
from ojharness.contract.compile.open_lists import extent_of_array, extent_of_rows, takes_rest_of_file
from ojharness.contract.compile.parse_domain import NAME, Declarations
from ojharness.contract.compile.parse_pictures import has_punctuated_list, pieces_of, refuse_punctuation
from ojharness.contract.compile.parse_rules import RuleBook
from ojharness.contract.language.domains.choices import Choices
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.expressions import TAG, Expr, position_name
from ojharness.contract.language.extents import EXTENTS
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.extents.line_end import LineEnd
from ojharness.contract.language.extents.open import OpenExtent
from ojharness.contract.language.faults import quote
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.parse_expression import parse_expression
from ojharness.contract.language.pictures import Picture
from ojharness.contract.language.scopes import list_symbol, scope_after
from ojharness.contract.language.symbols import Scope, Symbol
from ojharness.contract.language.tree import (
    Array,
    Conditional,
    Field,
    Item,
    Line,
    Part,
    Repeat,
    Tagged,
    Word,
    ends_line,
)

_PIECE = re.compile(r"""'[^'\s]*["=]'[A-Za-z_]\S*|'[^']*'|"[^"]*"|[^\s\[]+\[[^\]]*\]\S*|\S+""")
_LIST = re.compile(rf"({NAME.pattern})\[([^\[\]]*)\]")
_LIST_OF_JOINED = re.compile(r"\)\[[^\[\]]*\]$")  # As in (x,y)[n], where n is no value of the word.
_BARE_WORD = re.compile(r"""[^A-Za-z_\[\]'",]+""")
_OPPOSITES = ({"==", "!="}, {"<", ">="}, {">", "<="}, {"<", ">"})


class LayoutParser:
    """The parser of `lines`. It fetches domains and rules as it meets their names."""

    def __init__(self, values: Declarations, rules: RuleBook, given: Scope) -> None:
        """`given` holds the input's names when this is an output, whose own names may hide them."""
        self.values = values
        self.rules = rules
        self.given = given

    def body(self, node: Node, scope: Scope, earlier: tuple[Item, ...] = ()) -> tuple[Item, ...]:
        """The `earlier` items, then those of a list of lines or of one line. Their names go into `scope`."""
        items = list(earlier)
        for entry in node.one_or_more():
            if isinstance(entry.value, list):
                raise entry.error(
                    "expected a line such as `n m`, found a list; quote a line that begins with ["
                )
            pairs = entry.pairs() if isinstance(entry.value, dict) else [(entry, None)]
            for key, value in pairs:
                for item in self.entry(key, value, scope):
                    _refuse_clash(item, items, key)
                    _refuse_after_the_end(item, items, key)
                    items.append(item)
        return tuple(items)

    def entry(self, key: Node, value: Node | None, scope: Scope) -> Iterable[Item]:
        if value is not None:
            return [self.nested(key, value, scope)]
        return self.pictured(key, scope) if has_punctuated_list(key.text()) else [self.line(key, scope)]

    def pictured(self, node: Node, scope: Scope) -> Iterator[Item]:
        """The items of a line with brackets or commas. A count that is not read yet gets one of its own."""
        for piece in pieces_of(node):
            for measures, count in piece.counts.items():
                if count in self.values.names and count not in scope:
                    line = self.line(replace(node, value=count), scope)
                    if measures == "width":
                        line = _with_one_empty_width(line, count, piece.row_count.strip(), node, scope)
                    yield replace(line, picture=Picture(measures=measures))
                elif re.match(r"until\b", count):
                    raise node.error(f"a list with commas needs no `{count}`; give it a count or nothing")
            plain = replace(node, value=piece.plain)
            item: Line | Repeat
            if piece.rows:
                item = self.repeat(piece.rows, piece.row_count, node, plain, scope, piece.picture)
            else:
                item = replace(self.line(plain, scope), picture=piece.picture)
            refuse_punctuation(item, piece.picture, node)
            yield item

    def nested(self, key: Node, value: Node, scope: Scope) -> Item:
        head = key.text().strip()
        if value.value in ("", [], {}):
            raise key.error(f"nothing follows {quote(head + ':')}")
        if head.startswith("if "):
            condition = parse_expression(head[3:], key, scope, ("truth",), self.values.names)
            return Conditional(condition, self.body(value, dict(scope)))
        if not (match := _LIST.fullmatch(head)):
            hint = '; a label is written cases: {label: "Case #k:"}' if head.startswith("Case") else ""
            raise key.error(f"expected name[count] or `if condition` before ':', found {quote(head)}{hint}")
        return self.repeat(match[1], match[2], key, value, scope)

    def repeat(
        self, name: str, count: str, key: Node, value: Node, scope: Scope, picture: Picture | None = None
    ) -> Repeat:
        extent = self.extent(name, count, key, scope)
        self.claim(name, key, scope)
        inner = scope | {position_name(name): Symbol("integer", 1, extent.most)}
        tagged = isinstance(value.value, dict) and not any(map(_opens_block, value.fields()))
        body = (self.tagged(value, inner),) if tagged else self.body(value, inner)
        extent, row = extent if picture else extent_of_rows(extent, body, key), scope_after(body)
        plain = all(isinstance(item, Line | Repeat) for item in body)
        rules = self.rules.on_rows(name, scope, row, plain)
        repeat = Repeat(name, extent, body, next(iter(row)) if plain and len(row) == 1 else None, rules)
        scope[name] = list_symbol(repeat)
        return replace(repeat, conditions=self.rules.conditions(scope, [name], []), picture=picture)

    def tagged(self, node: Node, scope: Scope) -> Tagged:
        tags = Choices.of([key.text() for key, _ in node.pairs()], node)
        variants = tuple(
            self.line(value, self.tag_scope(tags, at) | scope) for at, (_, value) in enumerate(node.pairs())
        )
        if TAG in scope_after(variants):
            raise node.error(f"'{TAG}' holds the tag of these rows; choose another name for the value")
        return Tagged(tags, variants)

    def tag_scope(self, tags: Choices, at: int) -> Scope:
        """Within one kind of row, `type` is its tag, unless the spec has a value of that name."""
        is_taken = TAG in self.values.names or TAG in self.given
        return {} if is_taken else {TAG: replace(tags.symbol, constant=tags.options[at])}

    def line(self, node: Node, scope: Scope) -> Line:
        if has_punctuated_list(node.text()):
            raise node.error("a line that is picked by its first token cannot have a list with commas")
        parts: list[Part] = []
        unspaced: list[int] = []
        for piece in _PIECE.findall(node.text()):
            if parts and ends_line(parts[-1]):
                raise node.error(
                    "free text, or a string that may be empty, must be the last value of its line"
                )
            if parts and isinstance(last := parts[-1], Array) and isinstance(last.extent, LineEnd):
                raise node.error(f"{last.name}[] takes the rest of its line, so nothing can follow it there")
            if word := self.joined(piece, node, scope):
                unspaced += range(len(parts) + 1, len(parts) + len(word))
            parts += word or self.parts(piece, node, scope)
        fresh = [part.name for part in parts if not isinstance(part, Word)]
        arrays = [part.name for part in parts if isinstance(part, Array)]
        line = Line(tuple(parts), self.rules.conditions(scope, fresh, arrays), tuple(unspaced))
        refuse_torn_line(line, node)
        return line

    def joined(self, piece: str, node: Node, scope: Scope) -> list[Part]:
        """The parts of a word such as `h:m`; none for any other piece."""
        if _LIST_OF_JOINED.search(piece):
            return []
        word = [
            one if isinstance(one, Word) else self.field(one, node, scope) for one in joined_pieces(piece)
        ]
        refuse_unclear_cuts(word, node)
        return [*word]

    def field(self, name: str, node: Node, scope: Scope) -> Field:
        self.claim(name, node, scope)
        field = Field(name, self.domain(name, node, scope))
        scope[name] = field.domain.symbol
        return field

    def parts(self, piece: str, node: Node, scope: Scope) -> list[Part]:
        if NAME.fullmatch(piece):
            return [self.field(piece, node, scope)]
        if match := _LIST.fullmatch(piece):
            return [self.array(match[1], self.extent(match[1], match[2], node, scope), node, scope)]
        if piece.isprintable() and len(piece) > 2 and piece[0] == piece[-1] and piece[0] in "'\"":
            return [Word(word) for word in piece[1:-1].split()]
        if piece.isprintable() and piece.isascii() and _BARE_WORD.fullmatch(piece):
            return [Word(piece)]
        raise node.error(
            f"expected a name, name[count] or a 'quoted' word, found {quote(piece)}{_hint(piece)}"
        )

    def array(self, name: str, extent: Extent, node: Node, scope: Scope) -> Array:
        self.claim(name, node, scope)
        inner = scope | {position_name(name): Symbol("integer", 1, extent.most)}
        domain = self.domain(name, node, inner)
        if domain.ends_line:
            raise node.error(f"'{name}' may be empty or hold spaces, so it needs a line for each value")
        extent = extent_of_array(extent, domain, node)
        array = Array(name, extent, domain, self.rules.on_array(name, inner | {name: domain.symbol}))
        scope[name] = list_symbol(array)
        return array

    def domain(self, name: str, node: Node, scope: Scope) -> Domain:
        return self.rules.narrowed(name, self.values.domain(name, node, scope))

    def extent(self, name: str, text: str, node: Node, scope: Scope) -> Extent:
        where = Declaration(node, scope, self.values.names)
        extent = next(filter(None, (form.from_text(text, where) for form in EXTENTS)))
        if isinstance(extent, OpenExtent):
            extent = extent.within(*self.rules.length_bounds(name, scope))
            if extent.least > extent.most:
                raise node.error(f"the rules leave no length for '{name}'")
        return extent

    def claim(self, name: str, node: Node, scope: Scope) -> None:
        inside_list = any(known[0] == "#" for known in scope)
        hides_input = name in self.given and scope.get(name) is self.given[name] and not inside_list
        if (name in scope and not hides_input) or position_name(name) in scope:
            raise node.error(f"the name '{name}' is already taken; choose another")


def _with_one_empty_width(line: Line, width: str, height: str, node: Node, scope: Scope) -> Line:
    """Keep a width that is not written at its least where there are no rows, as a reader takes it to be."""
    if not height:
        raise node.error(f"'{width}' is the width of the rows, so give them a count too, as in grid[h]")
    if scope[width].kind != "integer" or parse_expression(height, node, scope).least > 0:
        return line
    text = f"{height} > 0 or {width} == {max(scope[width].least, 0)}"
    return replace(
        line, conditions=(*line.conditions, parse_expression(text, node, scope, ("truth",), is_rule=True))
    )


def _hint(piece: str) -> str:
    if "][" in piece:
        return "; a grid is written rows[h]: cell[w]"
    if piece.endswith("[until"):
        return '; " #" starts a YAML comment, so put the line in double quotes'
    if _LIST.search(piece) or _LIST_OF_JOINED.search(piece):
        return "; a list cannot be joined, but rows can hold joined values, as in times[n]: h:m"
    return ""


def _opens_block(key: str) -> bool:
    return key.startswith("if ") or bool(_LIST.fullmatch(key))


def keys_of(item: Item) -> set[str]:
    """The keys that an item may add to its record."""
    if isinstance(item, Conditional):
        return {key for inner in item.body for key in keys_of(inner)}
    return set(scope_after((item,)))


def _refuse_clash(item: Item, earlier: list[Item], node: Node) -> None:
    """A name may be read under several `if`s only when no two of them can hold at once."""
    for other in earlier:
        if isinstance(other, Conditional) and (shared := keys_of(item) & keys_of(other)):
            if isinstance(item, Conditional) and _exclusive(item.condition, other.condition):
                continue
            raise node.error(f"the name '{min(shared)}' is already taken under `if {other.condition.text}`")


def _refuse_after_the_end(item: Item, earlier: list[Item], node: Node) -> None:
    for other in earlier:
        if takes_rest_of_file([other]) and not (
            isinstance(item, Conditional)
            and isinstance(other, Conditional)
            and _exclusive(item.condition, other.condition)
        ):
            raise node.error("nothing can follow a list that runs until EOF")


def _exclusive(first: Expr, second: Expr) -> bool:
    """Whether two conditions plainly cannot both hold."""
    match first.term, second.term:
        case ("==", left, ("const", one)), ("==", other_left, ("const", other)) if left == other_left:
            return bool(one != other)
    (sign, *operands), (other_sign, *other_operands) = first.term, second.term
    return operands == other_operands and {sign, other_sign} in _OPPOSITES
