"""C++ expressions as terms. What an expression does on the way, such as reading a value, becomes steps."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ojharness.base.cpp_syntax import Node, operands_of, source_of
from ojharness.inference.sources.validator.cpp_literals import CONSTANTS, converted, literal, pure_call
from ojharness.inference.sources.validator.libraries import LibraryCall, steps_of
from ojharness.inference.sources.validator.script import (
    REFUSAL,
    UNKNOWN,
    Assign,
    Branch,
    Function,
    Jump,
    Require,
    Skip,
    Step,
    Unreadable,
    perhaps,
    reads_input,
    variables_set_by,
)
from ojharness.inference.terms import COMPARISONS, Call, Name, Term, Word, call, names_in

_OPERATORS = {
    **{sign: sign for sign in (*COMPARISONS, "+", "-", "*", "and", "or")},
    "/": "div",
    "%": "rem",
    "&&": "and",
    "||": "or",
}
_ASSERTIONS = ("ensure", "ensuref", "assert")
_REFUSALS = ("abort", "WA", "expected")
_OBSERVERS = ("empty", "count", "find", "contains", "substr", "c_str")
_SET = re.compile(r"(?:std::)?(?:unordered_)?set\b")
_PRINTERS = ("printf", "fprintf", "setTestCase", "unsetTestCase")
_NEAR = 8  # So many steps may lie between looking a key up and inserting it.
_MOST_NODES = 12_000  # That are translated, with those of each function as often as it is called.

AT_THE_END = call("unknown", Word("eof"))


class Expressions(ABC):
    """The half of a translator that knows expressions. Each declaration gets a variable of its own."""

    def __init__(self, has_assertions: bool) -> None:
        self.steps: list[Step] = []
        self.scope: ChainMap[str, str] = ChainMap()  # From a name in the source to its variable.
        self.types: dict[str, str] = {}
        self.constants: set[str] = set()
        self.untracked: set[str] = set()  # Variables that a pointer or a reference may change.
        self._has_assertions, self._spent = has_assertions, 0

    @abstractmethod
    def own_call(self, function: str, arguments: list[Node]) -> Term | None:
        """Translate a call of a function of the source. None if it has no such function."""

    @abstractmethod
    def statement(self, node: Node) -> None:
        """Translate a statement, and append its steps."""

    def spend(self, nodes: int = 1) -> None:
        """Count work, and raise Unreadable once there has been too much."""
        self._spent += nodes
        if self._spent > _MOST_NODES:
            raise Unreadable

    def new_variable(self, name: str = "", type_name: str = "") -> str:
        variable = f"{name}%{len(self.types)}"
        self.types[variable] = type_name
        if name:
            self.scope[name] = variable
        return variable

    @contextmanager
    def own_block(self) -> Iterator[list[Step]]:
        """Collect the steps of a block apart from the others. Its declarations end with it."""
        outer = self.steps, self.scope
        self.steps, self.scope = [], self.scope.new_child()
        yield self.steps
        self.steps, self.scope = outer

    def value(self, node: Node | None, title: str = "") -> Term:
        """Translate an expression into a term, and append the steps that it takes on the way.

        `title` is the name of the variable that is to hold the value.
        """
        self.spend()
        if node is None:
            return UNKNOWN
        if (constant := literal(node)) is not None:
            return constant
        field, operands = node.child_by_field_name, operands_of(node)
        operator = source_of(field("operator"))
        match node.type:
            case "identifier" | "qualified_identifier":
                return self._named(source_of(node).rpartition("::")[2] if "<" not in source_of(node) else "")
            case "parenthesized_expression" | "condition_clause" | "comma_expression":
                values = [self.value(operand, title) for operand in operands]
                return values[-1] if values else UNKNOWN
            case "unary_expression" if operator in ("-", "+", "!", "not"):
                operand = self.value(field("argument"))
                if operator == "+":
                    return operand
                return call("neg" if operator == "-" else "not", operand)
            case "binary_expression":
                return self._binary(node, operator, title)
            case "cast_expression":
                return converted(self.value(field("value"), title), source_of(field("type")))
            case "subscript_expression":
                positions = self._all(operands_of(field("indices")))
                return call("cell", self.value(field("argument")), positions[0] if positions else UNKNOWN)
            case "initializer_list":
                return call("tuple", *self._all(operands))
            case "assignment_expression" | "update_expression":
                return self._assignment(node, operator)
            case "conditional_expression":
                return self._choice(node)
            case "field_expression":
                match self.value(field("argument")), source_of(field("field")):
                    case Call("inserted", insertion), "second":
                        return call("fresh", *insertion)
                return UNKNOWN
            case "call_expression":
                return self._call(node, title)
        self.pass_over(node)
        return UNKNOWN

    def pass_over(self, node: Node) -> None:
        """Translate what is inside a construct that is not understood. It may or may not run."""
        if node.type == "pointer_expression":
            self.untracked.add(self.root_of(node.child_by_field_name("argument")))
        with self.own_block() as steps:
            for inner in operands_of(node):
                self.statement(inner)
        self.steps += perhaps([Function(tuple(steps))] if node.type == "lambda_expression" else steps)

    def root_of(self, node: Node | None) -> str:
        """The variable of which an expression such as `a[i].x` is a part, or ""."""
        while node and node.type in ("subscript_expression", "field_expression", "parenthesized_expression"):
            node = next(iter(operands_of(node)), None)
        variable = self.scope.get(source_of(node), "") if node and node.type == "identifier" else ""
        return "" if variable in self.constants else variable

    def _named(self, name: str) -> Term:
        if name not in self.scope:
            return CONSTANTS.get(name, Name(name) if name else UNKNOWN)
        return UNKNOWN if self.scope[name] in self.untracked else Name(self.scope[name])

    def _all(self, nodes: list[Node]) -> list[Term]:
        return [self.value(node) for node in nodes]

    def _arguments(self, nodes: list[Node]) -> list[Term]:
        """Translate arguments. C++ evaluates them in any order, so nothing is learnt if several read."""
        with self.own_block() as steps:
            values = self._all(nodes)
        is_ordered = sum(reads_input([step]) for step in steps) < 2
        self.steps += steps if is_ordered else perhaps(steps)
        return values

    def _binary(self, node: Node, operator: str, title: str) -> Term:
        first, second = node.child_by_field_name("left"), node.child_by_field_name("right")
        left = self.value(first, title)
        if (function := _OPERATORS.get(operator)) in ("and", "or"):
            with self.own_block() as steps:
                right = self.value(second)
            self.steps += perhaps(steps)
        else:
            right = self.value(second)
        if operator == ">>" and re.match(r"(?:std::)?cin\b", source_of(node)):
            self.steps += [Skip(), Assign(self.root_of(second))]
        if operator == "<<":
            return call("*", left, call("**", 2, right))
        return call(function, left, right) if function else UNKNOWN

    def _choice(self, node: Node) -> Term:
        field = node.child_by_field_name
        condition, ways = self.value(field("condition")), []
        for way in ("consequence", "alternative"):
            with self.own_block() as steps:
                self.value(field(way))
            ways.append(tuple(steps))
        if any(ways):
            self.steps.append(Branch(condition, ways[0], ways[1]))
        return UNKNOWN

    def _assignment(self, node: Node, operator: str) -> Term:
        field = node.child_by_field_name
        target = field("left") or field("argument")
        variable, place = self.root_of(target), self.value(target)
        value = self.value(field("right"), variable.partition("%")[0]) if field("right") else 1
        if operator != "=":
            value = call(_OPERATORS.get(operator[:-1], "unknown"), place, value)
        value = converted(value, self.types.get(variable, ""))
        match place:
            case Name():
                self.steps.append(Assign(variable, value))
                return UNKNOWN if node.type == "update_expression" else place
            case Call("cell", (Name(), position)):
                self.steps.append(Assign(variable, value, position))
            case _:
                self.steps.append(Assign(variable))
        return UNKNOWN

    def _call(self, node: Node, title: str) -> Term:
        callee = node.child_by_field_name("function")
        nodes = operands_of(node.child_by_field_name("arguments"))
        quote, name = " ".join(source_of(node).split()), source_of(callee).removeprefix("std::")
        if callee and callee.type == "field_expression":
            return self._method(callee, nodes, title, quote)
        if (result := self.own_call(name, nodes)) is not None:
            return result
        if name in _ASSERTIONS and nodes and (name != "assert" or self._has_assertions):
            self._assertion(nodes[0], quote)
            return UNKNOWN
        arguments = self._arguments(nodes)
        if cast := re.fullmatch(r"static_cast<(.*)>", name):
            return converted(arguments[0], cast[1]) if arguments else UNKNOWN
        if (result := pure_call(name.partition("<")[0], arguments)) is not None:
            return result
        if name == "quitif":
            self.steps += perhaps([Jump.PROGRAM])
        elif name in ("exit", "_exit", "quit", "quitf", "abort"):
            self.steps.append(ending(name, arguments))
        elif name not in _PRINTERS:
            if callee and callee.type not in ("identifier", "qualified_identifier", "template_function"):
                self.pass_over(callee)
            self._unknown_call(name, nodes)
        return UNKNOWN

    def _assertion(self, condition: Node, quote: str) -> None:
        value = self.value(condition)
        self.steps.append(REFUSAL if value == 0 else Require(value, quote))

    def _unknown_call(self, name: str, nodes: list[Node]) -> None:
        """Allow for a function that is not known: it may change its arguments, and read any stream."""
        self.steps += [Assign(variable) for node in nodes if (variable := self.root_of(node))]
        if re.search("read|scan|^getline|^getc", name, re.IGNORECASE) or any(map(self._is_stream, nodes)):
            self.steps.append(Skip())

    def _is_stream(self, node: Node | None) -> bool:
        name = source_of(node)
        return name == "inf" or bool(
            re.search("Validator|InStream", self.types.get(self.scope.get(name, ""), ""))
        )

    def _method(self, callee: Node, nodes: list[Node], title: str, quote: str) -> Term:
        owner, method = callee.child_by_field_name("argument"), source_of(callee.child_by_field_name("field"))
        if self._is_stream(owner):
            return self._stream_method(method, nodes, title, quote)
        whole, arguments = self.value(owner), self._arguments(nodes)
        if method in ("size", "length"):
            return call("len", whole)
        is_set = arguments and _SET.match(self.types.get(self.root_of(owner), ""))
        if is_set and method in ("count", "contains", "insert", "emplace"):
            return self._set_method(method, whole, arguments)
        if method in _OBSERVERS:
            return whole if method == "c_str" else UNKNOWN
        self._unknown_call(method, [*filter(None, [owner]), *nodes])
        return UNKNOWN

    def _set_method(self, method: str, whole: Term, key: Sequence[Term]) -> Term:
        """Translate a look-up in a set, or an insertion.

        To demand that a set lacks a key, and then to insert it, is to demand that the key is fresh.
        """
        match key:
            case [Call("tuple", fields)]:
                key = fields
        holds = call("holds", whole, *key)
        if method in ("count", "contains"):
            return holds
        for step in reversed(self.steps[-_NEAR:]):
            if isinstance(step, Require) and step.condition in (call("not", holds), call("==", holds, 0)):
                self.steps.append(Require(call("fresh", whole, *key), step.quote))
                break
            if not variables_set_by([step]).keys().isdisjoint(names_in(holds)):
                break
        return call("inserted", whole, *key)

    def _stream_method(self, method: str, nodes: list[Node], title: str, quote: str) -> Term:
        if method in ("check", "ensuref") and nodes:
            self._assertion(nodes[0], quote)
            return UNKNOWN
        if method == "readChar" and len(nodes) == 1 and nodes[0].type == "conditional_expression":
            condition, *ways = self._all(operands_of(nodes[0]))
            gaps = [tuple(steps_of(LibraryCall(method, [way], "", "", quote))) for way in ways]
            self.steps.append(Branch(condition, gaps[0], gaps[-1]) if gaps else Skip())
            return UNKNOWN
        arguments = self._arguments(nodes)
        if method in ("quit", "quitf", "eof_and_AC", *_REFUSALS):
            self.steps.append(ending(method, arguments))
            return UNKNOWN
        variable = self.new_variable()
        self.steps += steps_of(LibraryCall(method, arguments, variable, title, quote))
        return AT_THE_END if method in ("eof", "seekEof") else Name(variable)


def ending(function: str, arguments: list[Term]) -> Step:
    """What a call that ends the program says of the input. Both 0 and 42 may mean that it is accepted."""
    match function, arguments:
        case "exit" | "_exit", [int(code)] if code not in (0, 42):
            return REFUSAL
        case "quit" | "quitf", [Name("_fail" | "_wa" | "_pe"), *_]:
            return REFUSAL
    return REFUSAL if function in _REFUSALS else Jump.PROGRAM
