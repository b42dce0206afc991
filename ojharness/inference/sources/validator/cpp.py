"""A C++ validator as steps. Each call of one of its own functions is replaced by that function's body."""

from __future__ import annotations

import re
from collections import ChainMap
from typing import NamedTuple

from ojharness.base.cpp_syntax import Node, operands_of, parse_cpp, source_of
from ojharness.inference.sources.validator.cpp_expressions import AT_THE_END, Expressions, ending
from ojharness.inference.sources.validator.cpp_literals import converted
from ojharness.inference.sources.validator.macros import expanded
from ojharness.inference.sources.validator.script import (
    REFUSAL,
    UNKNOWN,
    Assign,
    Branch,
    Function,
    Jump,
    Loop,
    Skip,
    Step,
    Unreadable,
    perhaps,
    variables_set_by,
)
from ojharness.inference.terms import Call, Name, Term, call, parts_of

_DEEPEST = 40  # Of statements, within and across calls.
_READS = re.compile(r"(?:\.|->)\s*(?:read|space|newline|test_string)")
_INERT = ("type_definition", "alias_declaration", "using_declaration", "static_assert_declaration")
_CLASSES = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")


class _Definition(NamedTuple):
    """A function, or a lambda that has a name."""

    parameters: list[Node]
    body: Node
    scope: ChainMap[str, str]
    result_type: str


def cpp_script(source: str) -> tuple[Step, ...]:
    """Translate a C++ validator into the steps of its `main`. Raises Unreadable."""
    text = expanded(source)
    if re.search(r"\bgoto\b", text):
        raise Unreadable
    translator = _Translator(has_assertions="NDEBUG" not in source)
    for node in operands_of(parse_cpp(text.encode(errors="replace"))):
        translator.definition(node)
    if translator.own_call("main", []) is None:
        raise Unreadable
    return tuple(translator.steps)


class _Translator(Expressions):
    """The half of a translator that knows statements and functions."""

    def __init__(self, has_assertions: bool) -> None:
        super().__init__(has_assertions)
        self._functions: dict[str, list[_Definition]] = {}
        self._calls: list[tuple[str, str]] = []  # Those under way, each with the variable for its result.
        self._depth = 0

    def definition(self, node: Node) -> None:
        """Take in what stands outside any function."""
        if node.type == "function_definition":
            declarator = node.child_by_field_name("declarator")
            name = source_of(declarator and declarator.child_by_field_name("declarator"))
            self._define(name, node, source_of(node.child_by_field_name("type")))
        elif node.type == "declaration" and not node.has_error:
            self._declaration(node)
        elif node.type in ("template_declaration", "namespace_definition", "declaration_list"):
            for inner in operands_of(node):
                self.definition(inner)
        elif node.type not in _INERT:
            self._hidden_code(node)

    def _hidden_code(self, node: Node) -> None:
        """Allow for code that is not translated: a class, or what stands under an `#if`.

        It may read input and set globals at any time.
        """
        text = source_of(node)
        if _READS.search(text):
            self.steps.append(Skip())
        named = (self.scope[name] for name in re.findall(r"\w+", text) if name in self.scope)
        self.untracked.update(variable for variable in named if variable not in self.constants)

    def _define(self, name: str, node: Node, result_type: str) -> None:
        declarator, body = node.child_by_field_name("declarator"), node.child_by_field_name("body")
        if not body or not name.isidentifier():
            self._hidden_code(node)
            return
        parameters = operands_of(declarator and declarator.child_by_field_name("parameters"))
        self._functions.setdefault(name, []).append(_Definition(parameters, body, self.scope, result_type))

    def own_call(self, function: str, arguments: list[Node]) -> Term | None:
        if not (definitions := self._functions.get(function)):
            return None
        values, result = [self.value(argument) for argument in arguments], self.new_variable()
        if any(function == name for name, _ in self._calls):
            # Its body is being translated already, but in this call it may set anything.
            self.spend(len(self.scope))
            self.steps += [
                Assign(variable) for variable in self.scope.values() if variable not in self.constants
            ]
            if any(_READS.search(source_of(one.body)) for one in definitions):
                self.steps.append(Skip())
            return UNKNOWN
        self._calls.append((function, result))
        calls = [self._inlined(definition, arguments, values, result) for definition in definitions]
        self._calls.pop()
        self.steps += calls if len(calls) == 1 else perhaps(calls)
        return converted(Name(result), definitions[0].result_type)

    def _inlined(self, definition: _Definition, nodes: list[Node], values: list[Term], result: str) -> Step:
        """Translate one call of a function. An argument that it changes by reference becomes unknown."""
        roots = [self.root_of(node) for node in nodes]
        with self.own_block() as steps:
            self.scope, shared = definition.scope.new_child(), {}
            steps.append(Assign(result))
            for at, parameter in enumerate(definition.parameters):
                declarator = parameter.child_by_field_name("declarator")
                type_name = source_of(parameter.child_by_field_name("type"))
                variable = self.new_variable(_declared_name(declarator), type_name)
                steps.append(
                    Assign(variable, converted(values[at], type_name) if at < len(values) else UNKNOWN)
                )
                if at < len(roots) and declarator and declarator.type != "identifier":
                    shared[variable] = roots[at]
            self.statement(definition.body)
        body = steps[1 + len(definition.parameters) :]
        changed = variables_set_by(body if shared else ())
        return Function((Function(tuple(steps)), *(Assign(shared[one]) for one in shared if one in changed)))

    def statement(self, node: Node) -> None:
        self.spend()
        if self._depth > _DEEPEST:
            raise Unreadable
        self._depth += 1
        blocks = [node.child_by_field_name(name) for name in ("body", "consequence", "alternative")]
        is_misparsed = any(part.has_error for part in node.children if part not in blocks) or node.is_error
        if is_misparsed and node.type != "compound_statement":
            self.steps += [Skip(), Jump.PROGRAM]  # Nothing after it can be trusted.
        else:
            self._statement(node)
        self._depth -= 1

    def _statement(self, node: Node) -> None:
        field, operands = node.child_by_field_name, operands_of(node)
        match node.type:
            case "compound_statement" | "else_clause":
                self.steps += self._block(operands)
            case "expression_statement":
                self.value(operands[0] if operands else None)
            case "declaration":
                self._declaration(node)
            case "if_statement":
                with self.own_block() as steps:
                    condition, quote = self._condition(field("condition")), source_of(field("condition"))
                    then, otherwise = (self._block([field(way)]) for way in ("consequence", "alternative"))
                    steps.append(Branch(condition, then, otherwise, " ".join(["if", *quote.split()])))
                self.steps += steps
            case "for_statement" | "while_statement" | "for_range_loop":
                with self.own_block() as steps:
                    steps.append(
                        self._range_loop(node) if node.type == "for_range_loop" else self._loop(node)
                    )
                self.steps += steps
            case "do_statement":
                self.steps.append(Loop(UNKNOWN, self._block(operands)))
            case "return_statement":
                self._return(self.value(operands[0] if operands else None))
            case "break_statement" | "continue_statement":
                self.steps.append(Jump.LOOP)
            case "throw_statement":
                self.steps.append(Jump.PROGRAM)
            case "function_definition":  # As a macro of a header looks, in `forn(i, n) { ... }`.
                self.steps += [Skip(), Jump.PROGRAM]
            case "switch_statement":
                with self.own_block() as steps:
                    self.pass_over(node)
                is_continued = "continue" in source_of(node)  # Only a `break` ends with the switch.
                self.steps += steps if is_continued else perhaps([Loop(UNKNOWN, tuple(steps))])
            case kind if kind in _CLASSES:
                self._hidden_code(node)
            case kind if kind not in _INERT:
                self.value(node)

    def _block(self, nodes: list[Node] | list[Node | None]) -> tuple[Step, ...]:
        with self.own_block() as steps:
            for node in filter(None, nodes):
                self.statement(node)
                if steps and isinstance(steps[-1], Jump):
                    break
        return tuple(steps)

    def _condition(self, clause: Node | None) -> Term:
        parts = operands_of(clause)
        last = parts.pop() if parts else None
        for node in parts:
            self.statement(operands_of(node)[0] if operands_of(node) else node)
        if last and last.type == "declaration":
            self._declaration(last)
            return UNKNOWN
        return self.value(last)

    def _return(self, value: Term) -> None:
        function, result = self._calls[-1] if self._calls else ("", "")
        if function == "main" and ending("exit", [value]) == REFUSAL:
            self.steps.append(REFUSAL)
        else:
            self.steps += [Assign(result, value), Jump.FUNCTION]

    def _declaration(self, node: Node) -> None:
        type_name = source_of(node.child_by_field_name("type"))
        words = {source_of(part) for part in node.children if part.type.endswith(("qualifier", "specifier"))}
        if (own_type := node.child_by_field_name("type")) and own_type.type in _CLASSES:
            self._hidden_code(own_type)
        for declarator in node.children_by_field_name("declarator"):
            given = declarator.child_by_field_name("value") or node.child_by_field_name("value")
            inner = (
                declarator.child_by_field_name("declarator")
                if declarator.type == "init_declarator"
                else declarator
            )
            name, is_constant = _declared_name(inner), bool(words & {"const", "constexpr"})
            if given and given.type == "lambda_expression":
                self._functions.pop(name, None)
                self._define(name, given, "")
                continue
            value = self._initial(given, declarator, name, type_name)
            variable = self.new_variable(name, type_name)
            if inner and inner.type == "reference_declarator" and not is_constant:
                self.untracked.add(self.root_of(given))
            if is_constant:
                self.constants.add(variable)
            elif "static" in words and self._calls:
                value = UNKNOWN  # It keeps its value from the call before.
            self.steps.append(Assign(variable, value))

    def _initial(self, given: Node | None, declarator: Node, name: str, type_name: str) -> Term:
        """The first value of a variable."""
        if declarator.type == "function_declarator":  # As `vector<int> a(n)` is parsed.
            names = [source_of(one) for one in operands_of(declarator.child_by_field_name("parameters"))]
            values: list[Term] = [Name(self.scope[one]) if one in self.scope else UNKNOWN for one in names]
        elif given is None:
            return converted(0, type_name) if not self._calls and declarator.type == "identifier" else UNKNOWN
        elif given.type == "argument_list" or (given.type == "initializer_list" and "<" not in type_name):
            values = [self.value(one, name) for one in operands_of(given)]
        else:
            return converted(self.value(given, name), type_name)
        if re.match(r"(?:std::)?vector\b", type_name):
            return call("sized", values[0]) if values else UNKNOWN
        return converted(values[0], type_name) if len(values) == 1 else UNKNOWN

    def _loop(self, node: Node) -> Loop:
        """Translate a `for` or a `while`. Its count is known if it counts down, or up by one to a limit."""
        field = node.child_by_field_name
        if initializer := field("initializer"):
            self.statement(initializer)
        with self.own_block() as before_each:
            test = self.value(field("condition"))
        with self.own_block() as after_each:
            self.value(field("update"))
        body, is_of_cases = self._block([field("body")]), "setTestCase" in source_of(field("body"))
        countdown = re.fullmatch(r"\(?(\w+)--(?:>0)?\)?", "".join(source_of(field("condition")).split()))
        left = self.scope.get(countdown[1]) if countdown and not after_each else None
        if left and left not in self.untracked and left not in variables_set_by(body):
            count = self.new_variable()
            self.steps += [Assign(count, Name(left)), Assign(left)]
            return Loop(Name(count), body, is_of_cases=is_of_cases)
        if test == call("not", AT_THE_END) and not before_each:
            return Loop(None, (*body, *after_each))
        match test, before_each, after_each:
            case Call("<" | "<=" | "!=" as sign, (Name(counter), end)), [], [Assign() as update]:
                rise = converted(call("+", Name(counter), 1), self.types.get(counter, ""))
                if update == Assign(counter, rise) and Name(counter) not in parts_of(end):
                    start = self.new_variable()
                    self.steps.append(Assign(start, Name(counter)))
                    count_term = call("+", call("-", end, Name(start)), int(sign == "<="))
                    return Loop(count_term, body, counter, Name(start), is_of_cases=is_of_cases)
        # The test runs once more than the body, so what it reads belongs to no row.
        self.steps += perhaps(before_each)
        return Loop(UNKNOWN, (*body, *after_each, *perhaps(before_each)))

    def _range_loop(self, node: Node) -> Loop:
        field, count = node.child_by_field_name, self.new_variable()
        whole = self.root_of(field("right"))
        self.steps.append(Assign(count, call("len", self.value(field("right")))))
        element = self.new_variable(_declared_name(field("declarator")), source_of(field("type")))
        body = self._block([field("body")])
        if element in variables_set_by(body):
            self.steps.append(Assign(whole))
        return Loop(Name(count), (Assign(element), *body))


def _declared_name(declarator: Node | None) -> str:
    while declarator and declarator.type != "identifier":
        declarator = declarator.child_by_field_name("declarator") or next(iter(operands_of(declarator)), None)
    return source_of(declarator)
