"""Conditions such as `k == sum(a)` or `a[1] == 0`, met by changing what was drawn."""

from ojharness.contract.generate.draw_list import DrawPart
from ojharness.contract.generate.read_back import as_contract, read_back
from ojharness.contract.language.expressions import Env, Term
from ojharness.contract.language.sampling.state import DrawState
from ojharness.contract.language.tree import Case, Field
from ojharness.contract.mend.mender import Mender
from ojharness.contract.mend.series import DrawerOf
from ojharness.contract.mend.sites import Site


def with_values(step: DrawPart, site: Site, drawer: DrawerOf) -> DrawPart:
    """`step`, which draws the site's item, followed by the changes that its conditions call for."""
    mender = Mender(site, drawer, [term for term in site.terms if not _is_left_to_chance(term)])
    nodes = {name: found for name, found in site.nodes().items() if name in mender.names}
    if not nodes:
        return step
    earlier = [name for name, (at, _) in nodes.items() if at < len(site.items) - 1]
    # A single number is put to its domain when it is set, and nothing here relies on it.
    to_read = {
        name: at for name, (at, node) in nodes.items() if not isinstance(node, Field) or node.domain.length
    }
    since = {at: as_contract(site.items[at:]) for at in to_read.values()}

    def draw_and_mend(draw: DrawState, record: Case, env: Env) -> None:
        if not draw.plants_all_counts:
            return step(draw, record, env)
        for name in earlier:  # An attempt that was given up may have changed them.
            env[name] = record[name]
        if site.totals:
            env.update(draw.shares)
        step(draw, record, env)
        if changed := mender.mend(record, env, draw) & to_read.keys():
            read_back(since[min(to_read[name] for name in changed)], record, env)
        return None

    return draw_and_mend


def _is_left_to_chance(term: Term) -> bool:
    """Mending would make neighbours of all values that must differ."""
    return bool(term[0] == "!=" and term[1][0] == term[2][0] == "name")
