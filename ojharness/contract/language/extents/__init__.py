"""Extents: where a list ends. There is one file for each kind, listed in `EXTENTS`."""

from ojharness.contract.language.extents.counted import Counted
from ojharness.contract.language.extents.extent import Extent
from ojharness.contract.language.extents.file_end import FileEnd
from ojharness.contract.language.extents.line_end import LineEnd
from ojharness.contract.language.extents.sentinel import Sentinel

# The text between the brackets is offered to each in turn. A count comes last: it takes any text.
EXTENTS: list[type[Extent]] = [LineEnd, FileEnd, Sentinel, Counted]
