"""The jobs that call the functions of rules.py, and a check function. They run in a host."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

import msgspec

from ojharness.base.text import clip
from ojharness.errors import JudgeFault
from ojharness.model import Hook, PythonModule
from ojharness.problems.hooks.host import as_text
from ojharness.problems.hooks.modules import function_of, load, optional_function

if TYPE_CHECKING:
    from ojharness.contract import Case, Contract

_SIMPLER_CASES_BYTES = 32 << 20  # Those beyond are left for when an earlier one has made the case smaller.


def causes(module: PythonModule, name: str, cases: Sequence[Case]) -> list[str | None]:
    """Why the check refuses each case, or None."""
    said = map(function_of(Hook(module, name)), cases)
    return [None if cause is None else as_text(cause) for cause in said]


def count_legal_cases(module: PythonModule, name: str, contract: Contract, data: bytes, strict: bool) -> int:
    """Raises InputError for a file that breaks the contract or the check."""
    from ojharness.contract import require_legal

    return require_legal(contract, data, strict=strict, check=function_of(Hook(module, name)))


def descriptions(module: PythonModule, name: str, cases: Sequence[Case]) -> list[str]:
    function = optional_function(module, name)
    return [as_text(function(case) or "").rstrip() for case in cases] if function else []


def situation_names(module: PythonModule) -> list[str]:
    return list(map(as_text, getattr(load(module), "SITUATIONS", ())))


def situations(module: PythonModule, contract: Contract, data: bytes) -> list[str]:
    from ojharness.contract import InputError, read

    function = optional_function(module, "situations")
    if function is None:
        return []
    try:
        cases = read(contract, data, strict=False)
    except InputError:
        return []
    return [name for case in cases for name in sorted(map(as_text, set(function(case) or ())))]


def styled_spans(module: PythonModule, picture: str) -> list[tuple[int, int, str]]:
    """Where the patterns of STYLES match, with their styles. A later span lies over an earlier one."""
    styles = dict(getattr(load(module), "STYLES", {}))
    return [
        (*match.span(), as_text(style))
        for pattern, style in styles.items()
        for match in re.finditer(pattern, picture)
    ]


def simpler_cases(module: PythonModule, case: Case) -> list[bytes]:
    """What `simplify` yields, each as JSON, which has room for any number."""
    function = optional_function(module, "simplify")
    if function is None:
        return []
    encoder = msgspec.json.Encoder(enc_hook=_plain, decimal_format="number")
    found, size = [], 0
    for simpler in function(case):
        found.append(encoder.encode(simpler))
        size += len(found[-1])
        if size > _SIMPLER_CASES_BYTES:
            break
    return found


def _plain(value: object) -> object:
    """The writer takes these too. It refuses a case with anything else where it needs a value."""
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(value, str):
        return str(value)
    return list(value) if isinstance(value, range) else None


def ruling(module: PythonModule, name: str, data: str, output: str, answer: str) -> bool | str | float:
    """What a check function says: whether it accepts, why it does not, or a score."""
    function = function_of(Hook(module, name))
    takes_answer = not _takes_only_two(getattr(load(module), name))
    said = function(data, output, answer) if takes_answer else function(data, output)
    if said is None or isinstance(said, bool):
        return said is not False
    if isinstance(said, str):
        return as_text(said)
    if isinstance(said, numbers.Number) and not isinstance(said, complex):
        try:
            score = float(cast(float, said))
        except OverflowError:
            score = math.inf
        if math.isfinite(score):
            return score
        raise JudgeFault(f"the checker {module.path}:{name} gave a score that is not a number: '{score}'")
    raise JudgeFault(
        f"the checker {module.path}:{name} returned {clip(repr(said), 60)}; "
        "it must return None, a reason or a fraction"
    )


def _takes_only_two(function: Callable[..., object]) -> bool:
    import inspect

    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A built-in may not say.
        return False
    return len(parameters) == 2 and all(one.kind != one.VAR_POSITIONAL for one in parameters)
