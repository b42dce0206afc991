"""Extents: where a list ends. There is one file for each kind, listed in `EXTENTS`."""

from ojharness.contract.extents.counted import Counted
from ojharness.contract.extents.extent import Extent
from ojharness.contract.extents.file_end import FileEnd
from ojharness.contract.extents.line_end import LineEnd
from ojharness.contract.extents.sentinel import Sentinel

# The text between the brackets is offered to each in turn. A count comes last: it takes any text.
EXTENTS: list[type[Extent]] = [LineEnd, FileEnd, Sentinel, Counted]
