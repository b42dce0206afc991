"""The `rules` block. A rule attaches to every list or line at which all of its names have been read."""

import ast
from itertools import takewhile

from ojharness.base.yamlnodes import Node
from ojharness.contract.bounds.list_lengths import conjuncts, length_bounds, length_comparisons
from ojharness.contract.language.domains import NARROWINGS
from ojharness.contract.language.domains.brackets import Brackets, NeverBalanced
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.expressions import TAG, Expr, position_name
from ojharness.contract.language.faults import quote
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.parse_expression import FUNCTIONS, parse_expression, syntax_tree
from ojharness.contract.language.rules import RULES
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.each import Each
from ojharness.contract.language.rules.rule import Rule, RuleSite
from ojharness.contract.language.symbols import Need, Scope, meets, rows_with
from ojharness.errors import did_you_mean


class _Written:
    """A rule as written, before it has met the layout."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.text = " ".join(node.text().split())
        self.attached = False
        self.in_domain = False  # A domain says all that it says.
        if self.text.count("(") > self.text.count(")"):
            raise node.error(f"{quote(self.text)} lacks a ')'; inside [ ], quote a rule that has a comma")
        self.tree = tree = syntax_tree(self.text, node)
        self.form: type[Rule] = Each
        self.arguments = [self.text]
        if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) and tree.func.id not in FUNCTIONS:
            self.form = _form_called(tree, tree.func.id, node)
            self.arguments = [ast.get_source_segment(self.text, argument) or "" for argument in tree.args]
        self.names: list[str] = []
        self.summarised: set[str] = set()  # Names that stand for a whole list, as in sum(a).
        self.needs: dict[str, Need] = {}  # Names that a single value cannot stand for.
        self.pooled: set[str] = set()  # Names that stand for all their values, be that one or many.
        self._collect(tree)

    def _note_need(self, tree: ast.AST, need: Need) -> None:
        match tree:
            case ast.Name(id=name):
                self.needs[name] = need
                self.summarised.add(name)
            case ast.Call(func=ast.Name(id="len"), args=[inner]):
                self._note_need(inner, "lengths")

    def _collect(self, tree: ast.AST) -> None:
        match tree:
            case ast.Call(func=ast.Name(id="sum" | "min" | "max" | "gcd" | "pair_sums"), args=[whole]):
                self._note_need(whole, "elements")
            case ast.Call(func=ast.Name(id="symmetric" | "diagonal"), args=[whole, *_]):
                self._note_need(whole, "lengths")
            case ast.Call(func=ast.Name(id="all_distinct"), args=arguments):
                self.pooled.update(name.id for name in arguments if isinstance(name, ast.Name))
                self.summarised |= self.pooled
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[whole]):
                self._note_need(whole, "elements")
            case ast.Subscript(value=whole) | ast.Call(func=ast.Name(id="neighbours_differ"), args=[whole]):
                self._note_need(whole, "positions")
        match tree:
            case ast.Name(id=name):
                self.names.append(name)
            case ast.Call(func=ast.Name(id="index"), args=[ast.Name(id=name)]):
                self.names.append(position_name(name))
            case ast.Call(func=function, args=arguments):
                if isinstance(function, ast.Name) and function.id in ("len", "sum", "count"):
                    self.summarised.update(name.id for name in arguments[:1] if isinstance(name, ast.Name))
                for argument in arguments:
                    self._collect(argument)
            case _:
                for child in ast.iter_child_nodes(tree):
                    self._collect(child)

    def missing(self, scope: Scope) -> list[str]:
        """Its names that are neither in scope nor a choice of a name that is."""
        symbols = [scope[name].innermost for name in self.names if name in scope]
        columns = self._columns(scope)
        symbols += [dict(scope[rows].fields)[name] for name, rows in columns.items()]
        words = {option for symbol in symbols for option in symbol.options}
        return [name for name in self.names if name not in scope and name not in {*words, *columns}]

    def _columns(self, scope: Scope) -> dict[str, str]:
        """For each field that stands for its values in all rows, the list of those rows."""
        needs: dict[str, Need] = dict.fromkeys(sorted(self.pooled), "elements")
        needs |= self.needs
        return {name: rows for name, need in needs.items() if (rows := rows_with(name, need, scope))}

    def _waits_for_its_list(self, scope: Scope) -> bool:
        """Whether it pools a field of the row that is being read, and no array of that row."""
        row = list(takewhile(lambda name: name[0] != "#", reversed(scope)))
        kinds = {scope[name].kind for name in self.pooled.intersection(row)}
        return len(row) < len(scope) and bool(kinds) and "list" not in kinds

    def is_due(self, scope: Scope, fresh: list[str]) -> bool:
        if self.in_domain or any(n in scope and not meets(scope[n], need) for n, need in self.needs.items()):
            return False
        if self.pooled and self._waits_for_its_list(scope):
            return False
        names = [*self.names, *self._columns(scope).values()]
        if TAG in names and TAG in scope and scope[TAG].constant is not None:
            if TAG in self.summarised:
                return False
            if not any(TAG in scope[name].innermost.options for name in names if name in scope):
                fresh = [*fresh, TAG]
        return any(name in fresh for name in names) and not self.missing(scope)


class RuleBook:
    """The entries of `rules`. The layout asks it which of them belong to each line and list."""

    def __init__(self, node: Node | None) -> None:
        self.written = [_Written(item) for item in node.one_or_more()] if node else []
        self.seen: Scope = {}

    def conditions(self, scope: Scope, fresh: list[str], elementwise: list[str]) -> tuple[Expr, ...]:
        """The conditions that can be decided now that the `fresh` names are read."""
        self.seen.update(scope)
        found = []
        for rule in self.written:
            on_elements = any(name in elementwise and name not in rule.summarised for name in rule.names)
            if rule.form is Each and rule.is_due(scope, fresh) and not on_elements:
                rule.attached = True
                found.append(parse_expression(rule.text, rule.node, scope, ("truth",), is_rule=True))
        return tuple(found)

    def narrowed(self, name: str, domain: Domain) -> Domain:
        """The domain of a name, less the values that a rule such as `prime(name)` forbids."""
        for rule in self.written:
            parts = list(conjuncts(rule.tree))
            promises = [promise for part in parts if (promise := _promise_about(name, part))]
            if ("balanced", []) in promises:  # The rule stays, and the domain only helps to meet it.
                try:
                    return Brackets.among(domain) or domain
                except NeverBalanced as cause:
                    raise rule.node.error(f"no input can keep balanced({name}): {cause}") from None
            for function, constants in promises:
                narrow = NARROWINGS.get((function, len(constants)))
                if narrow and (narrower := narrow(domain, *constants)):
                    rule.in_domain = len(parts) == 1
                    return narrower
        return domain

    def length_bounds(self, name: str, scope: Scope) -> tuple[tuple[Expr, ...], tuple[Expr, ...]]:
        """The lower and the upper bounds that the rules give a list's length, by names read before it."""
        found: dict[str, list[Expr]] = {"low": [], "high": []}
        for rule in self.written:
            comparisons = list(length_comparisons(rule.text, rule.tree, name))
            if rule.arguments[0] == name:
                comparisons += rule.form.implied_lengths(rule.arguments)
            for side, bound in length_bounds(comparisons, rule.node, scope):
                found[side].append(bound)
        return tuple(found["low"]), tuple(found["high"])

    def on_array(self, name: str, scope: Scope) -> tuple[Rule, ...]:
        """In `scope`, the array's name stands for one element."""
        found = []
        for rule in self.written:
            if rule.is_due(scope, [name]) and not (rule.form is Each and name in rule.summarised):
                if rule.form.TAKES_ROWS and rule.arguments[0] != name:
                    continue
                found.append(self._attach(rule, rule.arguments, scope, {name: scope[name]}, scope))
        return tuple(found)

    def on_rows(self, name: str, outer: Scope, row: Scope, plain: bool) -> tuple[Rule, ...]:
        """`row` holds the names that every row has; `plain` says that a row has no others."""
        found = []
        scope = outer | row
        scalars = [field for field, symbol in row.items() if symbol.kind != "list"]
        for rule in self.written:
            if rule.form is Each:
                continue
            if rule.arguments[0] == name and (rule.form.TAKES_ROWS or len(rule.arguments) == 1):
                if not plain and not rule.form.TAKES_ROWS:
                    raise rule.node.error(f"the rows of '{name}' differ in layout; name their fields instead")
                found.append(self._attach(rule, list(row), scope, row, outer))
            elif not rule.form.TAKES_ROWS and rule.is_due(scope, scalars):
                found.append(self._attach(rule, rule.arguments, scope, row, outer))
        return tuple(found)

    def _attach(self, rule: _Written, keys: list[str], scope: Scope, row: Scope, outer: Scope) -> Rule:
        rule.attached = True
        where = Declaration(rule.node, outer, tuple(self.seen))
        return rule.form.at(RuleSite(rule.text, rule.arguments, keys, row, scope, where))

    def refuse_unattached(self) -> None:
        for rule in self.written:
            if rule.attached or rule.in_domain:
                continue
            known = [name for name in self.seen if name[0] != "#"]
            for name in rule.missing(self.seen):
                name = name.lstrip("#")
                raise rule.node.error(f"undeclared name '{name}'{did_you_mean(name, known)}")
            if rule.form is Each:
                if rule.needs or rule.pooled:  # A name may be of the wrong kind.
                    parse_expression(rule.text, rule.node, self.seen, ("truth",))
                raise rule.node.error(f"no place in `lines` has all the names of {quote(rule.text)}")
            hint = "; for single values write x != y" if rule.form is Distinct else ""
            raise rule.node.error(
                f"{rule.form.KEYWORD} needs a list, or fields of the rows of one list{hint}"
            )


def _promise_about(name: str, tree: ast.expr) -> tuple[str, list[int]] | None:
    """The function and the constants of a call such as `prime(name)` or `power_of(name, 2)`."""
    match tree:
        case ast.Call(func=ast.Name(id=function), args=[ast.Name(id=first), *others], keywords=[]):
            constants = [one.value for one in others if isinstance(one, ast.Constant)]
            integers = [constant for constant in constants if type(constant) is int]
            if first == name and len(integers) == len(others):
                return function, integers
    return None


def _form_called(call: ast.Call, keyword: str, node: Node) -> type[Rule]:
    forms = {form.KEYWORD: form for form in RULES}
    if not (form := forms.get(keyword)):
        raise node.error(f"unknown rule '{keyword}'{did_you_mean(keyword, forms)}")
    if len(call.args) != (len(form.PARAMETERS) or len(call.args) or 1) or call.keywords:
        raise node.error(f"wrong arguments: write {keyword}({', '.join(form.PARAMETERS) or 'a'})")
    return form
