"""Rules: promises about a whole list. There is one file for each kind; `RULES` lists those with a keyword."""

from ojharness.contract.rules.convex import Clockwise, Convex, Counterclockwise
from ojharness.contract.rules.distinct import Distinct
from ojharness.contract.rules.graphs import Acyclic, Connected, Forest, Simple, Tree
from ojharness.contract.rules.intervals import Disjoint, Ordered
from ojharness.contract.rules.parents import Parents
from ojharness.contract.rules.permutation import Permutation
from ojharness.contract.rules.rule import Rule
from ojharness.contract.rules.sorted import Sorted

RULES: list[type[Rule]] = [Distinct, Sorted, Permutation, Tree, Simple, Connected, Acyclic, Parents]
RULES += [Convex, Counterclockwise, Clockwise, Forest, Disjoint, Ordered]
