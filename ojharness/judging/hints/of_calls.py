"""Hints for a function that was called, and for a file that was perhaps meant to be."""

import json
import re

from ojharness.base.text import decode
from ojharness.execution.programs.calls.solution_class import method_to_call, public_methods
from ojharness.judging.attempt import Attempt
from ojharness.judging.calls.json_text import NotJson, Value, read_result
from ojharness.judging.calls.results import spelled
from ojharness.model import MIB, Problem, Verdict


def call_hint(attempt: Attempt) -> str:
    """The hint for a called function, if its slip is one that only such functions make."""
    if attempt.verdict == Verdict.RTE and re.search(r"(?m)^EOFError\b", decode(attempt.stats.stderr)):
        return (
            "the function is given its arguments, and there is no input to read: "
            'put other code under `if __name__ == "__main__":`'
        )
    if not (attempt.ruling.mismatch and attempt.answer) or attempt.answer.size + attempt.output.size > MIB:
        return ""
    try:
        return _result_hint(read_result(attempt.answer.read()), read_result(attempt.output.read()), attempt)
    except (NotJson, RecursionError):
        return ""


def _result_hint(expected: Value, got: Value, attempt: Attempt) -> str:
    if got is None and attempt.stats.stderr:
        return "it returned None: what it prints does not count, so return the result"
    if got is None:
        in_place = "; if it changes its argument in place, declare it `-> None`"
        return "it returned None: is a `return` missing?" + in_place * isinstance(expected, list)
    if (
        isinstance(got, str)
        and not isinstance(expected, str)
        and _squeezed(got) == _squeezed(spelled(expected))
    ):
        return "it returned a string that spells the answer: return the value itself"
    if {type(expected), type(got)} == {bool, bytes}:
        return "true and false are not numbers"
    if isinstance(expected, list) and _unordered(expected) == _unordered(got):
        return "the same values come in another order; if any order is right, pass --checker"
    return ""


def _squeezed(text: str) -> str:
    return "".join(text.lower().split())


def _unordered(value: Value) -> str:
    return json.dumps(sorted(map(_unordered, value))) if isinstance(value, list) else spelled(value)


def uncalled_hint(problem: Problem, text: str, attempt: Attempt) -> str:
    """Why a Python file that was run as a script was not called, if it looks as if it should have been."""
    methods = public_methods(text)
    if problem.bar_to_calls or re.search(r"\binput\s*\(|stdin|\bopen\s*\(", text):
        return ""
    if method_to_call(text):
        return (
            "nothing calls `class Solution`, and the tests are not its arguments as JSON, one on each line: "
            "the program must read the input and print the result"
        )
    if len(methods) > 1:
        return f"`class Solution` has several public methods: name one, as in --function {methods[0]}"
    if methods:
        return (
            "the file has code beside its class, so it is run as a script; "
            f"to call it, pass --function {methods[0]}"
        )
    functions = re.findall(r"(?m)^def ([^\W_]\w*)\((?!\))", text)
    if len(functions) == 1 and not attempt.stats.output_bytes and text.count(f"{functions[0]}(") == 1:
        return (
            f"{functions[0]}() is defined, but nothing calls it; "
            f"if the tests are its arguments, pass --function {functions[0]}"
        )
    return ""
