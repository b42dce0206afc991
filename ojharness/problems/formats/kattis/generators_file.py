"""BAPCtools' `generators/generators.yaml`: which tests it plans, under which names, and by which rules.

Older spellings are read too, since contests' repositories keep those of their year.
"""

import hashlib
import re
import shlex
from collections.abc import Iterator, Sequence
from posixpath import basename, join

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node
from ojharness.errors import did_you_mean, nearest_spelling
from ojharness.model import SEED, SEEDS
from ojharness.problems.formats.accounting import is_null, report_ignored, used_fields
from ojharness.problems.formats.kattis.constants import Constants
from ojharness.problems.formats.kattis.names import GROUP_FILES, VALID_NAME

JUDGED = ("sample", "secret")
NOT_JUDGED = (
    "invalid_input",
    "invalid_answer",
    "invalid_output",
    "valid_output",
    "testing_tool_test",
    "fuzz",
)
_INHERITED = ("solution", "random_salt", "retries")
_OF_TESTS = ("generate", "input", "copy", "count", "in", "ans", "yaml")
_FOR_DISPLAY = ("match", "out", "interaction", "in.statement", "ans.statement", "in.download", "ans.download")
_OF_GROUPS = ("data", "include", *GROUP_FILES)
_FOR_THE_TOOL = ("type", "visualizer", "hint", "desc", "version", "gitignore_generated", "parallel")
_HOLD_TESTS = ("data", "include", "generate", "count", *JUDGED)
_MOST_COUNT = 1000
_MOST_TESTS = 100_000
_SEED = re.compile(r"\{seed(:[0-9]+)?\}")
_NO_STRING = re.compile(r"[-+]?[0-9.]+|true|false")


class Command(Struct, frozen=True):
    """A call of a generator."""

    program: str
    args: tuple[str, ...]  # With SEED.
    seed: int | None


class Rule(Struct, frozen=True):
    """How one test is made. A rule without any key stands for a test that lies in `data`."""

    name: str  # That of the test for which it was written. Another may include it.
    node: Node
    fields: dict[str, Node]  # With those that it inherits.
    count: int | None = None

    def command(self, constants: Constants) -> Command | None:
        """The seed is a hash of the command as it is written, with the salt and the count."""
        if (node := self.fields.get("generate")) is None:
            return None
        text = constants.in_text(node.text().encode()).decode()
        if self.count is not None:
            text = text.replace("{count}", str(self.count))
        try:
            program, *args = shlex.split(text)
        except ValueError:
            raise node.error("expected a generator and its arguments, with quotes that pair up") from None
        if len(seeds := _SEED.findall(" ".join(args))) > 1:
            raise node.error("a command may have one {seed}")
        salt = self.fields["random_salt"].text() if "random_salt" in self.fields else ""
        if self.count is not None and self.count != 1:
            salt += f":{self.count - 1}"
        seed = int.from_bytes(hashlib.sha512((salt + text.strip()).encode()).digest()) % SEEDS
        words = tuple(_SEED.sub(SEED, word).replace("{name}", "testcase") for word in args)
        return Command(program, words, seed if seeds else None)


class GeneratorsFile:
    """The plan of a package's samples and secret tests. Raises UsageError if it cannot be told."""

    def __init__(self, root: Node, diagnostics: Diagnostics) -> None:
        self._diagnostics = diagnostics
        self.rules: dict[str, Rule] = {}  # By the names of their tests, such as `secret/01-small`.
        self.groups: dict[str, dict[str, Node]] = {}  # For each folder, its files of settings by name.
        # For each test and group, a pattern for its name under any numbering. New tests shift the numbers.
        self.patterns: dict[str, str] = {"": ""}
        self.listed_generators = root.fields().get("generators", replace(root, value="")).fields()
        self._named: dict[str, list[str]] = {}  # The tests and groups that were written under each key.
        self._numbered, self._width = 0, len(str(_numbered_tests_in(root)))
        self._add_group("", root, {})

    def _add_group(self, name: str, node: Node, inherited: dict[str, Node]) -> None:
        fields = node.fields()
        is_bare = bool(name) and fields.keys().isdisjoint(("data", "include"))
        known = (*_OF_GROUPS, *_INHERITED, *(() if name else ["generators"]))
        self._account_for_keys(node, known, _FOR_THE_TOOL, is_strict=is_bare)
        inherited = self._inherited(inherited, fields)
        self.groups[name] = {file: fields[file] for file in GROUP_FILES if file in fields}
        included = [rule for key in _items(fields.get("include")) for rule in self._included_by(key)]
        members = _members(node) if name else self._judged_members(node)
        subgroups = [key for key, member in members if not _is_test(member)]
        for key, member in members:
            if _is_test(member):
                self._add_tests(name, key, member, inherited, _is_numbered(node))
                continue
            own, is_numbered = _text_of(key), bool(name) and _is_numbered(node)
            pattern = _pattern_of(own, is_numbered)
            if is_numbered:
                own = _with_number(own, subgroups.index(key) + 1, len(str(len(subgroups))))
            self._add_group(self._new_name(name, own, pattern, key), member, inherited)
        for rule in included:
            if self.rules.setdefault(link := join(name, basename(rule.name)), rule) is not rule:
                raise fields["include"].error(f"it gives {name} a second test called {basename(rule.name)}")
            self.patterns[link] = join(self.patterns[name], basename(self.patterns[rule.name]))

    def _judged_members(self, root: Node) -> list[tuple[Node, Node]]:
        members = [(key, member) for key, member in _members(root) if key.text() in JUDGED]
        lacks_secret = all(key.text() != "secret" for key, _ in members)
        others = (*NOT_JUDGED, *(name + "s" for name in NOT_JUDGED), "bad")
        for mapping in _items(root.fields().get("data")):
            self._account_for_keys(mapping, JUDGED, others, is_strict=lacks_secret)
        for key, member in members:
            if _is_test(member) and not is_null(member):
                raise key.error("expected a group, with its tests under `data`")
        return [(key, member) for key, member in members if not is_null(member)]

    def _add_tests(
        self, group: str, key: Node, node: Node, inherited: dict[str, Node], is_numbered: bool
    ) -> None:
        if isinstance(node.value, dict):
            self._account_for_keys(node, (*_OF_TESTS, *_INHERITED), (*_FOR_DISPLAY, *_FOR_THE_TOOL))
        own = _fields_of_test(node)
        fields = {name: value for name, value in own.items() if name not in _INHERITED and not is_null(value)}
        fields |= self._inherited(inherited, own)
        for count, ending in _counts(fields.get("count")):
            name = _text_of(key).removesuffix(".in")
            pattern = _pattern_of(name, is_numbered) + ("(--?[0-9]+)?" if ending else "")
            if is_numbered:
                self._numbered += 1
                name = _with_number(name, self._numbered, self._width)
            name = self._new_name(group, name + ending, pattern, key)
            self.rules[name] = Rule(name, node, fields, count)

    def _new_name(self, group: str, own: str, pattern: str, key: Node) -> str:
        name = join(group, own)
        if not VALID_NAME.fullmatch(own):
            raise key.error(f"'{clip(own, 40)}' is no name for a test or a group: use a-z, A-Z, 0-9 and _.-")
        if name in self.rules or name in self.groups:
            raise key.error(f"{name} is planned twice")
        if len(self.rules) >= _MOST_TESTS:
            raise key.error(f"more tests than the limit of {_MOST_TESTS:,}")
        self._named.setdefault(_text_of(key), []).append(name)
        self.patterns[name] = join(self.patterns[group], pattern)
        return name

    def _included_by(self, key: Node) -> list[Rule]:
        names = self._named.get(key.text(), [])
        if not names:
            hint = did_you_mean(key.text(), self._named)
            raise key.error(f"no earlier test or group has the key '{clip(key.text(), 40)}'{hint}")
        if len(names) > 1:
            raise key.error(f"the key '{key.text()}' stands for both {names[0]} and {names[1]}")
        return [rule for name, rule in self.rules.items() if f"{name}/".startswith(f"{names[0]}/")]

    def _inherited(self, inherited: dict[str, Node], fields: dict[str, Node]) -> dict[str, Node]:
        """An empty `solution` counts, since it undoes the one above."""
        own = {key: fields[key] for key in _INHERITED if key in fields}
        own = {key: node for key, node in own.items() if key == "solution" or not is_null(node)}
        if (salt := own.get("random_salt")) and not salt.is_quoted and _NO_STRING.fullmatch(salt.text()):
            report_ignored(
                self._diagnostics, salt.where, "BAPCtools takes a random_salt only if it is a string"
            )
            del own["random_salt"]
        return inherited | own

    def _account_for_keys(
        self, node: Node, used: Sequence[str], unused: Sequence[str], *, is_strict: bool = False
    ) -> None:
        """Other tools may add keys. But a likely slip, which would lose tests, is an error."""
        for key, _ in node.pairs():
            hint = nearest_spelling(key.text(), _HOLD_TESTS, likeness=0.8)
            if key.text() not in (*used, *unused) and (hint or is_strict):
                raise key.error(f"the key '{clip(key.text(), 40)}' has no meaning here{hint}")
        used_fields(self._diagnostics, node, used, unused)


def _value(node: Node | None) -> Node | None:
    return None if node is None or is_null(node) else node


def _items(node: Node | None) -> list[Node]:
    return node.one_or_more() if node and not is_null(node) else []


def _text_of(key: Node) -> str:
    return "" if is_null(key) else key.text()


def _is_test(node: Node) -> bool:
    return not isinstance(node.value, dict) or not node.value.keys().isdisjoint((*_OF_TESTS, *_FOR_DISPLAY))


def _is_numbered(group: Node) -> bool:
    return "data" in group.fields() and isinstance(group.fields()["data"].value, list)


def _members(group: Node) -> list[tuple[Node, Node]]:
    """Its tests and subgroups with their keys, in the order of their numbers."""
    mappings = _items(group.fields().get("data"))
    return [pair for one in mappings for pair in sorted(one.pairs(), key=lambda pair: _text_of(pair[0]))]


def _with_number(name: str, number: int, width: int) -> str:
    return f"{number:0{width}}-{name}" if name else f"{number:0{width}}"


def _pattern_of(key: str, is_numbered: bool) -> str:
    if not is_numbered:
        return re.escape(key)
    return f"[0-9]+-{re.escape(key)}" if key else "[0-9]+"


def _numbered_tests_in(group: Node) -> int:
    """All numbers are padded to the same width, for which the tests that we do not judge count too."""
    total = 0
    for _, member in _members(group):
        if not _is_test(member):
            total += _numbered_tests_in(member)
        elif _is_numbered(group):
            total += len(list(_counts(_value(_fields_of_test(member).get("count")))))
    return total


def _fields_of_test(node: Node) -> dict[str, Node]:
    """A bare command is short for `generate`, and a bare file for `copy`. `input` is their older key."""
    fields = node.fields() if isinstance(node.value, dict) else {"input": node}
    if (short := fields.pop("input", None)) is None or is_null(short):
        return fields
    if short.text().endswith(".in") and len(short.text().split()) == 1:
        return {"copy": replace(short, value=short.text().removesuffix(".in"))} | fields
    return {"generate": short} | fields


def _counts(node: Node | None) -> Iterator[tuple[int | None, str]]:
    """What `{count}` stands for in each test of a rule, and how that test's name ends."""
    if node is None:
        yield None, ""
        return
    counts: Sequence[int]
    if isinstance(node.value, list):
        counts = [item.integer(-(10**15), 10**15) for item in node.items()]
    elif ends := re.fullmatch(r"(-?[0-9]{1,18})\.\.=(-?[0-9]{1,18})", node.text()):
        counts = range(int(ends[1]), int(ends[2]) + 1)
    else:
        counts = range(1, node.integer(1, _MOST_COUNT) + 1)
    if not 1 <= len(counts) <= _MOST_COUNT or len(set(counts)) < len(counts):
        raise node.error(f"expected from 1 to {_MOST_COUNT} different numbers")
    has_gaps = max(counts) - min(counts) >= len(counts)
    width = 1 if has_gaps else max(len(str(count)) for count in counts)
    for count in counts:
        yield count, f"-{count:0{width}}"
