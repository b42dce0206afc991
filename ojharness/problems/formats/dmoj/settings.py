"""The keys of init.yml, which a test inherits from its batch and from the top of the file."""

from collections.abc import Collection

import yaml
from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.problems.formats.accounting import Fields, used_fields

TEST_KEYS = (
    *("in", "out", "points", "checker", "generator", "generator_args", "generator_in"),
    *("binary_data", "output_limit_length", "symlinks", "dependencies"),
)
# They decide what the site shows, or how long it waits for a program that is asleep.
UNUSED_TEST_KEYS = ("output_prefix_length", "short_circuit", "wall_time_factor")


def fields_of(
    node: Node,
    used: Collection[str],
    unused: Collection[str],
    diagnostics: Diagnostics,
    inherited: Fields | None = None,
) -> Fields:
    """A mapping's keys over those that it inherits. A hyphen is an underscore, and null undoes a key."""
    pairs = {}
    for key, value in node.pairs():
        if key.text().endswith("+"):
            raise key.error(f"the key '{key.text()}' is computed by Python code; write out its value")
        name = key.text().replace("-", "_")
        pairs[name] = replace(key, value=name), value
    own = used_fields(diagnostics, replace(node, value=pairs), used, unused)
    return {name: value for name, value in (inherited or {}).items() if name not in pairs} | own


def typed(node: Node) -> object:
    """The value as DMOJ's Python sees it, to which `010` is 8 and `no` is False."""
    if isinstance(node.value, dict):
        return {key.text(): typed(value) for key, value in node.pairs()}
    if isinstance(node.value, list):
        return list(map(typed, node.value))
    try:
        value = node.value if node.is_quoted else yaml.safe_load(node.value)
    except (yaml.YAMLError, ValueError):
        return node.value
    return value if value is None or isinstance(value, int | float) else node.value
