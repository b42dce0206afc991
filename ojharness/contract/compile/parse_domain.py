"""The `values` block: each name's domain, compiled where the layout reads that name."""

import re

from ojharness.base.yamlnodes import Node
from ojharness.contract.language.domains import DOMAINS
from ojharness.contract.language.domains.domain import Domain
from ojharness.contract.language.faults import quote
from ojharness.contract.language.form import Declaration
from ojharness.contract.language.symbols import Scope
from ojharness.errors import did_you_mean

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")


class Declarations:
    """The entries of `values`, and which of them the layout has read."""

    def __init__(self, node: Node | None) -> None:
        self.nodes: dict[str, tuple[Node, Node]] = {}
        self.used: set[str] = set()
        for key, value in node.pairs() if node else []:
            for name in key.text().replace(",", " ").split() or [""]:
                if not NAME.fullmatch(name):
                    raise key.error(f"{quote(name)} is not a name: use letters, digits and _")
                if name in self.nodes:
                    raise key.error(f"'{name}' is declared twice (first on line {self.nodes[name][0].line})")
                self.nodes[name] = key, value

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.nodes)

    def domain(self, name: str, where: Node, scope: Scope) -> Domain:
        if name not in self.nodes:
            hint = did_you_mean(name, self.nodes) or "; give it a domain under `values`"
            if name in ("Case", "Scenario", "Test"):
                hint = '; " #" starts a YAML comment, and a label is written cases: {label: "Case #k:"}'
            raise where.error(f"undeclared name '{name}'{hint}")
        self.used.add(name)
        node = self.nodes[name][1]
        declaration = Declaration(node, scope, self.names)
        if isinstance(node.value, dict):
            return _from_mapping(declaration)
        if isinstance(node.value, list) or not node.value:
            raise node.error(f"'{name}' needs a domain: lo..hi, A | B, or {{chars: a-z, length: 1..10}}")
        return next(filter(None, (form.from_text(declaration) for form in DOMAINS)))

    def refuse_unused(self) -> None:
        for name, (key, _) in self.nodes.items():
            if name not in self.used:
                raise key.error(f"'{name}' is declared, but no line reads it")


def _from_mapping(where: Declaration) -> Domain:
    forms = {keys: form for form in DOMAINS for keys in form.KEYS}
    fields = where.node.fields([*dict.fromkeys(key for keys in forms for key in keys)])
    for keys, form in forms.items():
        if set(keys) == set(fields):
            return form.from_mapping(fields, where)
    *others, last = (" and ".join(keys) for keys in forms)
    raise where.node.error(f"expected the keys {', '.join(others)}, or {last}")
