"""The contract language: one declaration of a problem's input, and the tools that are derived from it.

Concepts
    A *contract* says what a legal file is. Its *layout* is a tree of lines and lists, each value has a
    *domain* such as `1..n`, *rules* relate values to each other, and a *frame* sets several cases apart.
    A *case* is the data of one test as a dict from names to values. Tools work on cases, and only `io`
    meets text.

How data flows
    `compile` turns the YAML of a spec into a `Contract`, whose parts `language` defines. From there:

    io         reads text into cases, which validates it, and writes cases as text
    bounds     derives tighter domains from the rules
    mend       changes a case so that a condition such as `k == sum(a)` holds
    generate   draws random cases within those bounds, and mends what bounds cannot express
    edit       shrinks and mutates cases, and mends them likewise
    subtasks   narrows a contract for one group of tests
    analysis   describes a contract, and tells which of its bounds a suite never reaches

Invariants
    - A contract is immutable and hashable. Tools cache what they derive from it, and workers get a copy.
    - The reader alone decides what is legal. Bounds and mending only make legal cases likely.
    - Reading what was written gives the same cases back.
    - Imports run one way, toward `language`; `lint-imports` enforces the layers.

Only reading and writing are imported here, to keep start-up short.
"""

from ojharness.contract.analysis.description import describe
from ojharness.contract.compile.compiler import compile_input, compile_output
from ojharness.contract.io.answers import explain_output, join_answers, split_answer
from ojharness.contract.io.reader import clean, read, require_legal
from ojharness.contract.io.writer import write
from ojharness.contract.language.faults import InputError
from ojharness.contract.language.tree import Accepts, Case, Check, Contract

__all__ = [
    "Accepts",
    "Case",
    "Check",
    "Contract",
    "InputError",
    "clean",
    "compile_input",
    "compile_output",
    "describe",
    "explain_output",
    "join_answers",
    "read",
    "require_legal",
    "split_answer",
    "write",
]
