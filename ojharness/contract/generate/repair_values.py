"""Conditions such as `k == sum(a)` or `a[1] == 0`, met by changing what was drawn."""

from ojharness.contract.generate.draw_list import DrawPart
from ojharness.contract.generate.read_back import as_contract, read_back
from ojharness.contract.language.domains.integers import Integers
from ojharness.contract.language.expressions import Env, Term
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.tables import is_uniform
from ojharness.contract.language.tree import Array, Case, Field, Repeat
from ojharness.contract.mend.mender import Mender
from ojharness.contract.mend.scale import DrawerOf
from ojharness.contract.mend.sites import Site


def value_repair(site: Site, drawer: DrawerOf) -> DrawPart | None:
    """A step that changes drawn values as the site's conditions call for. None if none can change."""
    mender = Mender(site, drawer, [term for term in site.terms if not _is_left_to_chance(term)])
    nodes = {name: found for name, found in site.nodes().items() if name in mender.names}
    if not nodes:
        return None
    # A single number is put to its domain when it is set, and nothing here relies on it.
    to_check = {
        name: at for name, (at, node) in nodes.items() if not isinstance(node, Field) or node.domain.length
    }
    since = {at: as_contract(site.items[at:]) for at in to_check.values()}
    relied_on = site.relied_on()
    # For these, a look at their bounds shows all that reading them back would.
    plain_arrays = {
        name: drawer(node)
        for name, (_, node) in nodes.items()
        if _is_plain_array(node) and isinstance(node, Array) and name not in relied_on
    }

    def mend(draw: DrawState, record: Case, env: Env) -> None:
        if not (changed := mender.mend(record, env, draw)):
            return
        doubtful = [name for name in to_check if name in changed and not is_within_bounds(name, env)]
        if doubtful:
            read_back(since[min(to_check[name] for name in doubtful)], record, env)

    def is_within_bounds(name: str, env: Env) -> bool:
        return name in plain_arrays and bool(env[name]) and plain_arrays[name].allows_all(env[name], env)

    return mend


def _is_plain_array(node: Field | Array | Repeat) -> bool:
    """Whether it has a count, and its integers need keep nothing but one range."""
    if not isinstance(node, Array) or node.rules or not node.extent.count:
        return False
    return type(node.domain) is Integers and is_uniform(node)


def _is_left_to_chance(term: Term) -> bool:
    """Whether it is like `u != v`. A new draw meets that, where mending would make the two neighbours."""
    match term:
        case "!=", ("name", _), ("name", _):
            return True
    return False
