"""The I/O contract language: one declaration of a problem's input, and the tools derived from it.

`generator`, `shrinker`, `coverage` and `standalone` are not imported here, to keep start-up short.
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
