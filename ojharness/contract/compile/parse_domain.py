"""The `values` block: each name's domain, compiled where the layout reads that name."""

import re
from decimal import Decimal

from ojharness.base.yamlnodes import Node
from ojharness.contract.faults import quote
from ojharness.contract.parse_expression import NUMBERS, parse_expression
from ojharness.contract.symbols import Scope
from ojharness.contract.tree import Choices, Decimals, Domain, Expr, Integers, Strings
from ojharness.errors import did_you_mean

MAX_PLACES = 18
MAX_ALPHABET = 4096
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_CHARACTER_RANGE = re.compile(r"(.)-(.)|(.)", re.DOTALL)


class Declarations:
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
        if isinstance(node.value, dict):
            return self._mapping(node, scope)
        if isinstance(node.value, list) or not node.value:
            raise node.error(f"'{name}' needs a domain: lo..hi, A | B, or {{chars: a-z, length: 1..10}}")
        if "|" in node.value:
            if any(".." in option.strip(" .") for option in node.value.split("|")):
                raise node.error(
                    "a choice cannot be a range; declare one range and add a rule such as x != 0"
                )
            return parse_choices([option.strip() for option in node.value.split("|")], node)
        low, high = parse_range(node, scope, NUMBERS, self.names)
        places = max(map(_places, (low, high)))
        if not places:
            return Integers(*parse_range(node, scope, declared=self.names))
        if places > MAX_PLACES:
            raise node.error(f"more decimal places than the limit of {MAX_PLACES}")
        return Decimals(low, high, places, places)

    def _mapping(self, node: Node, scope: Scope) -> Domain:
        fields = node.fields(("chars", "text", "length", "decimal", "places"))
        if set(fields) == {"decimal", "places"}:
            least, most = constant_range(fields["places"], 0)
            if most > MAX_PLACES:
                raise fields["places"].error(f"more decimal places than the limit of {MAX_PLACES}")
            return Decimals(*parse_range(fields["decimal"], scope, NUMBERS, self.names), least, most)
        if set(fields) not in ({"chars", "length"}, {"text", "length"}):
            raise node.error("expected the keys chars and length, text and length, or decimal and places")
        low, high = parse_range(fields["length"], scope, declared=self.names)
        if high.most < 0 or (low.least < 0 and not low.names):
            raise fields["length"].error("a length cannot be negative")
        letters = fields.get("chars") or fields["text"]
        alphabet = _alphabet(letters)
        if "text" in fields:
            alphabet = alphabet.replace(" ", "") + " "
        elif " " in alphabet:
            raise letters.error("chars cannot hold a space; for a line with spaces write `text` instead")
        return Strings(alphabet, letters.text(), low, high)

    def refuse_unused(self) -> None:
        for name, (key, _) in self.nodes.items():
            if name not in self.used:
                raise key.error(f"'{name}' is declared, but no line reads it")


def parse_choices(options: list[str], node: Node) -> Choices:
    for option in options:
        if not option or " " in option or not option.isprintable():
            raise node.error(f"a choice must be one word, found {quote(option)}")
    if len(set(options)) < len(options):
        raise node.error("a choice is listed twice")
    if all(_PLAIN_INTEGER.fullmatch(option) for option in options):
        return Choices(tuple(map(int, options)))
    return Choices(tuple(options))


def parse_range(
    node: Node, scope: Scope, kinds: tuple[str, ...] = ("integer",), declared: tuple[str, ...] = ()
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


def _places(bound: Expr) -> int:
    value = bound.term[1]
    return max(0, -int(value.as_tuple().exponent)) if isinstance(value, Decimal) else 0


def _alphabet(node: Node) -> str:
    codes: dict[int, None] = {}
    for first, last, alone in _CHARACTER_RANGE.findall(node.text()):
        span = range(ord(first or alone), ord(last or alone) + 1)
        if not span:
            raise node.error(f"the range {quote(f'{first}-{last}')} is empty; put a plain - first or last")
        if len(codes) + len(span) > MAX_ALPHABET:
            raise node.error(f"more characters than the limit of {MAX_ALPHABET:,}")
        codes.update(dict.fromkeys(span))
    alphabet = "".join(map(chr, codes))
    if not alphabet.strip(" "):
        raise node.error('no characters are given; quote them, since "#" starts a YAML comment')
    if not alphabet.isprintable():
        raise node.error("only printable characters can be declared")
    return alphabet
