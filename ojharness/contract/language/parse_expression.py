"""Text to `Expr`: a walk over a whitelisted part of Python's syntax tree, with kinds and bounds checked."""

import ast
import math
import re
import warnings
from decimal import Decimal
from functools import reduce

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.expressions import (
    MAX_BITS,
    OPERATIONS,
    TAG,
    Expr,
    Term,
    failure_of,
    position_name,
    subterms,
)
from ojharness.contract.language.faults import quote
from ojharness.contract.language.list_functions import (
    LIST_FUNCTIONS,
)
from ojharness.contract.language.symbols import HUGE, Kind, Need, Scope, Symbol, combined_bounds, rows_with
from ojharness.errors import UsageError, did_you_mean

MAX_LENGTH = 200
MAX_DEPTH = 20
FUNCTIONS = (
    *("min", "max", "abs", "len", "sum", "count", "index", "prime", "balanced", "pair_sums"),
    *("gcd", "power_of", "symmetric", "diagonal", "all_distinct", "neighbours_differ"),
)

_NUMBER = re.compile(r"[0-9][0-9_]*(\.[0-9]+)?([eE][+-]?[0-9]{1,3})?")
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SLIPS = {ast.Div: "write // to divide", ast.BitXor: "write ** for a power"}
_KINDS: dict[Kind, str] = {
    "integer": "an integer",
    "decimal": "a decimal",
    "word": "a word",
    "list": "a list",
    "record": "a record",
    "truth": "a condition",
}
NUMBERS: tuple[Kind, ...] = ("integer", "decimal")

Typed = tuple[Term, Symbol]


def syntax_tree(text: str, node: Node) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise node.error(f"an expression is longer than the limit of {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="error"):
            return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError):
        hint = "; write == to compare" if re.search(r"(?<![=!<>])=(?!=)", text) else ""
        raise node.error(f"{quote(text)} is not an expression{hint}") from None


def parse_expression(
    text: str,
    node: Node,
    scope: Scope,
    kinds: tuple[Kind, ...] = ("integer",),
    declared: tuple[str, ...] = (),
    is_rule: bool = False,
) -> Expr:
    """`scope` holds the names already read; `declared` only serves to word the error for another name."""
    text = " ".join(text.split())
    parser = _Parser(text, node, scope, declared)
    term, symbol = parser.expect(syntax_tree(text, node), kinds, 0)
    most = 1 if symbol.kind == "truth" else symbol.most
    expr = Expr(text, term, tuple(dict.fromkeys(parser.names)), symbol.least, most)
    if is_rule and not symbol.most and _is_checked_when_compiled(term):
        raise node.error(f"no input can keep {quote(text)}, given the ranges of its values")
    return expr


def _is_checked_when_compiled(rule: Term) -> bool:
    """Whether a spec is refused if this rule can never hold.

    Format 1 admits a rule of plain arithmetic that is never true, so such a spec must keep opening.
    """
    checked = {"count_cells", "gcd", "power_of", *(function.__name__ for function in LIST_FUNCTIONS)}
    return any(term[0] in checked for term in subterms(rule))


def may_hold(condition: Expr, node: Node, scope: Scope) -> bool:
    """False if the ranges of its values show that it never does."""
    try:
        return bool(
            _Parser(condition.text, node, scope, ()).visit(syntax_tree(condition.text, node), 0)[1].most
        )
    except UsageError:  # It names a choice that this scope lacks.
        return True


class _Parser:
    """One expression being parsed, and the names that it has used so far."""

    def __init__(self, text: str, node: Node, scope: Scope, declared: tuple[str, ...]) -> None:
        self.text = text
        self.node = node
        self.scope = scope
        self.declared = declared
        self.names: list[str] = []

    def source(self, tree: ast.expr) -> str:
        return ast.get_source_segment(self.text, tree) or self.text

    def error(self, cause: str) -> UsageError:
        return self.node.error(f"in {quote(self.text)}: {cause}")

    def expect(self, tree: ast.expr, kinds: tuple[Kind, ...], depth: int) -> Typed:
        term, symbol = self.visit(tree, depth + 1)
        if symbol.kind not in kinds:
            wanted = " or ".join(_KINDS[kind] for kind in kinds)
            raise self.error(f"{self.source(tree)} is {_KINDS[symbol.kind]}, not {wanted}")
        return term, symbol

    def visit(self, tree: ast.expr, depth: int) -> Typed:
        if depth > MAX_DEPTH:
            raise self.error(f"nested deeper than the limit of {MAX_DEPTH} levels")
        match tree:
            case ast.Constant(value=str(word)):
                return _constant(word)
            case ast.Constant() if _NUMBER.fullmatch(digits := self.source(tree)):
                number = Decimal(digits)
                plain_decimal = "." in digits and "e" not in digits.lower()
                return _constant(number if plain_decimal or number != int(number) else int(number))
            case ast.Name(id=name):
                return self.name(name)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self.arithmetic("-", _constant(0), self.expect(operand, NUMBERS, depth))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.expect(operand, NUMBERS, depth)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return ("not", self.expect(operand, ("truth",), depth)[0]), Symbol("truth")
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                sign = _ARITHMETIC[type(op)]
                kinds = NUMBERS if sign in ("+", "-", "*") else ("integer",)
                return self.arithmetic(
                    sign, self.expect(left, kinds, depth), self.expect(right, kinds, depth)
                )
            case ast.BinOp(op=op) if type(op) in _SLIPS:
                raise self.error(_SLIPS[type(op)])
            case ast.BoolOp(op=op, values=values):
                parts = [self.expect(value, ("truth",), depth) for value in values]
                return _chain("and" if isinstance(op, ast.And) else "or", parts)
            case ast.Compare(left=left, ops=[ast.In() | ast.NotIn() as op], comparators=[right]):
                term = self.membership(left, right, depth)
                return term if isinstance(op, ast.In) else ("not", term), Symbol("truth")
            case ast.Subscript(value=whole, slice=position) if not isinstance(
                position, ast.Slice | ast.Tuple
            ):
                return self.cell(whole, position, depth)
            case ast.Compare(left=left, ops=ops, comparators=rest) if set(map(type, ops)) <= set(
                _COMPARISONS
            ):
                links = zip(ops, [left, *rest], rest, strict=False)
                return _chain(
                    "and", [self.compare(_COMPARISONS[type(op)], a, b, depth) for op, a, b in links]
                )
            case ast.Call(func=ast.Name(id=function), args=arguments, keywords=[]):
                return self.call(function, arguments, depth)
        raise self.error(f"{quote(self.source(tree))} is not allowed in an expression")

    def name(self, name: str) -> Typed:
        if name in self.scope and (constant := self.scope[name].constant) is not None:
            return ("const", constant), self.scope[name]
        if name in self.scope:
            self.names.append(name)
            return ("name", name), self.scope[name]
        if name in self.declared:
            raise self.error(f"'{name}' is used before it is read, or outside the row or `if` that reads it")
        known = [other for other in dict.fromkeys([*self.scope, *self.declared]) if other[0] != "#"]
        raise self.error(f"undeclared name '{name}'{did_you_mean(name, known)}")

    def arithmetic(self, operation: str, left: Typed, right: Typed) -> Typed:
        if left[0][0] == right[0][0] == "const":
            try:
                value = OPERATIONS[operation](left[0][1], right[0][1])
            except ArithmeticError as error:
                raise self.error(failure_of(error)) from None
            if abs(value) > HUGE:
                raise self.error(f"a number beyond the limit of 2**{MAX_BITS}")
            return _constant(value)
        kind: Kind = "decimal" if "decimal" in (left[1].kind, right[1].kind) else "integer"
        return (operation, left[0], right[0]), Symbol(kind, *combined_bounds(operation, left[1], right[1]))

    def compare(self, operation: str, left: ast.expr, right: ast.expr, depth: int) -> Typed:
        """Its symbol has 0 for `most` if the bounds show that it never holds."""
        first, symbol = self.expect(left, (*NUMBERS, "word"), depth)
        second = self.comparable(right, symbol, depth)
        term: Term = operation, first, second
        if symbol.kind == "word":
            return term, Symbol("truth", 0, int(operation != "==" or _may_be(symbol, second)))
        if operation[0] in "<>":  # A limit on the extreme of an empty list is kept.
            lower, upper = (first, second) if operation[0] == "<" else (second, first)
            for extreme in [lower] * (lower[0] == "largest") + [upper] * (upper[0] == "smallest"):
                term = "or", ("==", ("len", extreme[1]), ("const", 0)), term
        least, most = combined_bounds("-", symbol, self.visit(right, depth)[1])
        ends = (least, most, min(max(least, 0), most))
        may_hold = term[0] == "or" or any(OPERATIONS[operation](end, 0) for end in ends)
        return term, Symbol("truth", 0, int(may_hold))

    def whole(self, tree: ast.expr, need: Need, depth: int) -> Typed:
        """A list, or a word. After a list of rows, the name of a field stands for all its values."""
        if not isinstance(tree, ast.Name) or not (rows := rows_with(tree.id, need, self.scope)):
            return self.expect(tree, ("list", "word") if need == "positions" else ("list",), depth)
        term, symbol = self.name(rows)
        if not symbol.element or symbol.element.kind != "record":
            return term, symbol
        self.names.append(tree.id)
        least = 0 if symbol.element.options and tree.id != TAG else symbol.least
        values = Symbol("list", least, symbol.most, element=dict(symbol.fields)[tree.id])
        return ("column", term, ("const", tree.id)), values

    def numbers(self, function: str, tree: ast.expr, depth: int) -> tuple[Term, Symbol, Symbol]:
        """A list of numbers, or of lengths as in sum(len(word)), with the symbol of one element."""
        match tree:
            case ast.Call(func=ast.Name(id="len"), args=[inner], keywords=[]):
                term, symbol = self.whole(inner, "lengths", depth + 1)
                if not symbol.element or symbol.element.kind not in ("list", "word"):
                    raise self.error(f"{function}(len(...)) needs a list of words or of lists")
                element = Symbol("integer", max(symbol.element.least, 0), symbol.element.most)
                return ("lengths", term), symbol, element
        term, symbol = self.whole(tree, "elements", depth)
        if symbol.element is None or symbol.element.kind not in NUMBERS:
            raise self.error(f"{function} needs a list of numbers")
        return term, symbol, symbol.element

    def cell(self, whole: ast.expr, position: ast.expr, depth: int) -> Typed:
        term, symbol = self.whole(whole, "positions", depth)
        index, reach = self.expect(position, ("integer",), depth)
        if reach.most < 1 or reach.least > symbol.most or self.is_past_the_end(index, term, symbol):
            name = self.source(whole)
            raise self.error(
                f"{name}[{self.source(position)}] is always outside: "
                f"positions count from 1, and the last is {name}[len({name})]"
            )
        element = symbol.element or Symbol("word", 1, 1, letters=symbol.letters)
        if element.kind == "record":
            example = f"{symbol.fields[0][0] if symbol.fields else 'x'}[{self.source(position)}]"
            raise self.error(f"{self.source(whole)} is a list of records; name a field, as in {example}")
        if term[0] == "column" and symbol.least == self.scope[term[1][1]].least > 0:
            return ("field_of", ("cell", term[1], index), term[2]), element  # It need not copy the column.
        return ("cell", term, index), element

    def is_past_the_end(self, index: Term, whole: Term, symbol: Symbol) -> bool:
        """As a[n+1] is, whatever n may be."""
        ends = [("len", whole), *([symbol.declared[1].term] if symbol.declared else [])]
        return index[0] == "+" and index[1] in ends and index[2][0] == "const" and index[2][1] > 0

    def membership(self, left: ast.expr, right: ast.expr, depth: int) -> Term:
        match right:
            case ast.Call(func=ast.Name(id="pair_sums"), args=[inner], keywords=[]):
                values = self.numbers("pair_sums", inner, depth)[0]
                return "among_pair_sums", values, self.expect(left, NUMBERS, depth)[0]
        values, symbol = self.whole(right, "elements", depth)
        if not symbol.element or symbol.element.kind not in (*NUMBERS, "word"):
            raise self.error("`in` needs a list of single values")
        return "among", values, self.comparable(left, symbol.element, depth)

    def comparable(self, tree: ast.expr, other: Symbol, depth: int) -> Term:
        """A value to compare with `other`. One of its choices may be written without quotes."""
        words = [option for option in other.options if isinstance(option, str)]
        if not words:
            return self.expect(tree, ("word",) if other.kind == "word" else NUMBERS, depth)[0]
        if isinstance(tree, ast.Name) and tree.id in self.scope and tree.id not in words:
            return self.expect(tree, ("word",), depth)[0]
        if isinstance(tree, ast.Subscript):
            return self.expect(tree, ("word",), depth)[0]
        word = self.source(tree).strip("'\"")
        if word not in words:
            raise self.error(f"{quote(word)} is not one of the choices{did_you_mean(word, words)}")
        return "const", word

    def call(self, function: str, arguments: list[ast.expr], depth: int) -> Typed:
        match function, arguments:
            case "min" | "max", [_, _, *_]:
                values = [self.expect(argument, NUMBERS, depth) for argument in arguments]
                return reduce(lambda left, right: self.arithmetic(function, left, right), values)
            case "abs", [argument]:
                term, symbol = self.expect(argument, NUMBERS, depth)
                if term[0] == "const":
                    return _constant(abs(term[1]))
                return ("abs", term), Symbol(symbol.kind, 0, max(-symbol.least, symbol.most))
            case "len", [argument]:
                term, symbol = self.expect(argument, ("list", "word"), depth)
                return ("len", term), Symbol("integer", symbol.least, symbol.most)
            case "sum", [argument]:
                term, symbol, element = self.numbers(function, argument, depth)
                return ("sum", term), Symbol(element.kind, *combined_bounds("*", symbol, element))
            case "min" | "max", [argument]:
                term, _, element = self.numbers(function, argument, depth)
                extreme = "smallest" if function == "min" else "largest"
                return (extreme, term), Symbol(element.kind, element.least, element.most)
            case "balanced", [argument]:
                return ("balanced", self.expect(argument, ("word",), depth)[0]), Symbol("truth")
            case "pair_sums", _:
                raise self.error("write it as in `t in pair_sums(a)`")
            case "count", [argument, wanted]:
                return self.count(argument, wanted, depth)
            case "prime", [argument]:
                return ("prime", self.expect(argument, ("integer",), depth)[0]), Symbol("truth")
            case "gcd", [_, _, *_]:
                values = [self.expect(argument, ("integer",), depth) for argument in arguments]
                return reduce(lambda left, right: self.arithmetic(function, left, right), values)
            case "gcd", [argument]:
                return self.gcd_of_list(argument, depth)
            case "power_of", [argument, base]:
                return self.power_of(argument, base, depth)
            case "symmetric", [argument]:
                return ("symmetric", self.grid(function, argument, depth)[0]), Symbol("truth")
            case "diagonal", [argument, wanted]:
                return self.diagonal(argument, wanted, depth)
            case "neighbours_differ", [argument]:
                return (function, self.whole(argument, "positions", depth)[0]), Symbol("truth")
            case "all_distinct", [_, *_]:
                return self.all_distinct(arguments, depth)
            case "index", [ast.Name(id=name)]:
                if position_name(name) not in self.scope:
                    raise self.error(f"index({name}) has a value only inside the list '{name}'")
                return self.name(position_name(name))
        if function in FUNCTIONS:
            raise self.error(f"wrong arguments for {function}")
        raise self.error(f"unknown function '{function}'{did_you_mean(function, FUNCTIONS)}")

    def count(self, argument: ast.expr, wanted: ast.expr, depth: int) -> Typed:
        term, symbol = self.expect(argument, ("list", "word"), depth)
        row = symbol.element or Symbol("word")
        cell = row.element or row
        if cell.kind == "list" or (cell.kind == "record" and (row.element or not cell.options)):
            raise self.error("count needs a string, a grid, a list of single values or a list of tagged rows")
        value = self.comparable(wanted, cell, depth)
        if row.element or (_is_grid_row(row) and self.visit(wanted, depth)[1].most == 1):
            most = symbol.most * max(row.most, 0) * _may_be(cell, value)
            return ("count_cells", term, value), Symbol("integer", 0, most)
        return ("count", term, value), Symbol("integer", 0, symbol.most)

    def gcd_of_list(self, argument: ast.expr, depth: int) -> Typed:
        term, symbol, element = self.numbers("gcd", argument, depth)
        if element.kind != "integer":
            raise self.error("gcd needs a list of integers")
        least, most = combined_bounds("gcd", element, element)
        return ("gcd_of", term), Symbol("integer", least if symbol.least > 0 else 0, most)

    def power_of(self, argument: ast.expr, base: ast.expr, depth: int) -> Typed:
        number, constant = (self.expect(one, ("integer",), depth)[0] for one in (argument, base))
        if constant[0] != "const" or constant[1] < 2:
            raise self.error("the base must be a plain number of at least 2, as in power_of(n, 2)")
        return ("power_of", number, constant), Symbol("truth")

    def grid(self, function: str, argument: ast.expr, depth: int) -> Typed:
        """A list of words or of arrays, with the symbol of one cell."""
        term, symbol = self.whole(argument, "lengths", depth)
        row = symbol.element
        if row and row.kind == "word" and not row.options:
            return term, Symbol("word", 1, 1, letters=row.letters)
        if row and row.element and row.element.kind in (*NUMBERS, "word"):
            return term, row.element
        raise self.error(f"{function} needs a grid: a list of words, or of arrays as in rows[n]: a[n]")

    def diagonal(self, argument: ast.expr, wanted: ast.expr, depth: int) -> Typed:
        term, cell = self.grid("diagonal", argument, depth)
        value = self.comparable(wanted, cell, depth)
        if value[0] == "const" and not _is_among(value[1], cell):
            raise self.error(f"no cell can be {self.source(wanted)}; add it to the cells' domain")
        return ("diagonal", term, value), Symbol("truth")

    def all_distinct(self, arguments: list[ast.expr], depth: int) -> Typed:
        lists, are_words = [], set()
        for argument in arguments:
            if isinstance(argument, ast.Name) and rows_with(argument.id, "elements", self.scope):
                term, symbol = self.whole(argument, "elements", depth)
            else:
                term, symbol = self.expect(argument, (*NUMBERS, "word", "list"), depth)
            value = symbol.element or symbol
            if value.kind not in (*NUMBERS, "word"):
                raise self.error(f"{self.source(argument)} does not hold single values; name its fields")
            lists.append(term if symbol.element else ("alone", term))
            are_words.add(value.kind == "word")
        if len(are_words) > 1:
            raise self.error("all_distinct cannot compare words with numbers")
        return ("all_distinct", reduce(lambda left, right: ("chained", left, right), lists)), Symbol("truth")


def _is_among(value: int | Decimal | str, symbol: Symbol) -> bool:
    """False if what is known of a name shows that it never has this value."""
    if symbol.options:
        return value in symbol.options
    if isinstance(value, str):
        return symbol.least <= len(value) <= symbol.most and _may_be(symbol, ("const", value))
    return symbol.least <= value <= symbol.most


def _may_be(word: Symbol, other: Term) -> bool:
    is_known = word.letters and other[0] == "const" and isinstance(other[1], str)
    return not is_known or set(other[1]) <= set(word.letters)


def _is_grid_row(row: Symbol) -> bool:
    """Whether these are words of one exact length. Words of one character are cells themselves."""
    return row.kind == "word" and row.most > 1 and row.declared is not None and len(set(row.declared)) == 1


def _constant(value: int | Decimal | str) -> Typed:
    if isinstance(value, str):
        return ("const", value), Symbol("word", len(value), len(value))
    kind: Kind = "integer" if isinstance(value, int) else "decimal"
    return ("const", value), Symbol(kind, math.floor(value), math.ceil(value))


def _chain(operation: str, parts: list[Typed]) -> Typed:
    term = reduce(lambda left, right: (operation, left, right), [term for term, _ in parts])
    return term, Symbol("truth", 0, (min if operation == "and" else max)(one.most for _, one in parts))


def parse_range(
    node: Node, scope: Scope, kinds: tuple[Kind, ...] = ("integer",), declared: tuple[str, ...] = ()
) -> tuple[Expr, Expr]:
    """`lo..hi`, or one expression that is both."""
    ends = node.text().split("..")
    if len(ends) > 2 or not all(end.strip() and end[0] != "." for end in ends):
        raise node.error(f"expected a range lo..hi, found {quote(node.text())}")
    low, high = (parse_expression(end, node, scope, kinds, declared) for end in (ends[0], ends[-1]))
    constant = low.term[0] == high.term[0] == "const"
    if low.term[1] > high.term[1] if constant else low.least > high.most:
        raise node.error(f"the range {low.text}..{high.text} is empty")
    return low, high


def constant_range(node: Node, least: int) -> tuple[int, int]:
    low, high = parse_range(node, {})
    if low.least < least:
        raise node.error(f"expected at least {least}, found {low.text}")
    return low.least, high.most
