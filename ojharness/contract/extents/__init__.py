"""Extents: where a list ends. There is one file for each kind, listed in `EXTENTS`."""

from ojharness.contract.extents.counted import Counted
from ojharness.contract.extents.extent import Extent

# The text between the brackets is offered to each in turn. A count comes last: it takes any text.
EXTENTS: list[type[Extent]] = [Counted]
