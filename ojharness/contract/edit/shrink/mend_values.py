"""Conditions such as `k == sum(a)`, restored after an edit, or no element of `a` could ever go."""

from collections.abc import Mapping
from functools import lru_cache

from ojharness.contract.language.domains.drawer import Role, ValueDrawer
from ojharness.contract.language.expressions import Term, subterms
from ojharness.contract.language.tree import Array, Contract, Field, Line, Repeat
from ojharness.contract.mend.mender import Mender
from ojharness.contract.mend.sites import sites_of

_WORTH_MENDING = {"==", "!=", "<", ">", "sum", "largest", "smallest", "cell", "among", "among_pair_sums"}
_WORTH_MENDING |= {"power_of", "symmetric", "diagonal", "all_distinct", "neighbours_differ"}


@lru_cache(maxsize=64)
def menders_of(contract: Contract) -> Mapping[Line | Repeat, Mender]:
    """A mender for each line or list with a condition that an edit is likely to break.

    A condition such as `l <= r` needs none: it survives a cut, and the passes lower its values in turn.
    """
    menders = {}
    for item, site in sites_of(contract).items():
        terms = [term for term in site.terms if term not in site.totals]
        if any(map(_is_worth_mending, terms)):
            menders[item] = Mender(site, _unpinned, terms)
    return menders


def _is_worth_mending(term: Term) -> bool:
    return any(part[0] in _WORTH_MENDING for part in subterms(term))


def _unpinned(node: Field | Array) -> ValueDrawer:
    return node.domain.drawer(Role(node.name, is_size=False, is_index=False, pin=None))
