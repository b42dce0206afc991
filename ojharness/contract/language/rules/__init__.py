"""Rules: promises about a whole list. There is one file for each kind; `RULES` lists those with a keyword."""

from ojharness.contract.language.rules.convex import Clockwise, Convex, Counterclockwise
from ojharness.contract.language.rules.distinct import Distinct
from ojharness.contract.language.rules.graphs import Acyclic, Connected, Forest, Simple, Tree
from ojharness.contract.language.rules.intervals import Disjoint, Ordered
from ojharness.contract.language.rules.parents import Parents
from ojharness.contract.language.rules.permutation import Permutation
from ojharness.contract.language.rules.rule import Rule
from ojharness.contract.language.rules.sorted import Sorted

RULES: list[type[Rule]] = [Distinct, Sorted, Permutation, Tree, Simple, Connected, Acyclic, Parents]
RULES += [Convex, Counterclockwise, Clockwise, Forest, Disjoint, Ordered]
