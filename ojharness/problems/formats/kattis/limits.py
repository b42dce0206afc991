"""The `limits` of a Kattis package."""

from typing import Any

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.units import MAX_BYTES, MAX_SECONDS, parse_seconds
from ojharness.base.yamlnodes import Node
from ojharness.model import GENERATOR_LIMITS, MIB, Limits, TimeInference
from ojharness.problems.formats.accounting import is_null, report_ignored, used_fields

_KEYS = (
    *("time_limit", "time_resolution", "memory", "output", "code", "compilation_time", "compilation_memory"),
    *("validation_time", "validation_memory", "validation_output", "validation_passes"),
    "generator_time",
)
_UNUSED_KEYS = ("time_safety_margin", "visualizer_time")
_MOST_MULTIPLIER = 1000
_MOST_PASSES = 100_000


def read_limits(
    node: Node | None, seconds: float | None, diagnostics: Diagnostics, *, legacy: bool, multi_pass: bool
) -> dict[str, Any]:
    """The fields of a `Problem`. `seconds` is the time limit from elsewhere in the package."""
    fields = used_fields(
        diagnostics, node, (*_KEYS, "time_multiplier" if legacy else "time_multipliers"), _UNUSED_KEYS
    )
    fields |= used_fields(
        diagnostics, fields.get("time_multipliers"), ["ac_to_time_limit"], ["time_limit_to_tle"]
    )

    def number(name: str, default: float, most: float) -> float:
        if name in fields and fields[name].number(least=1e-3) > most:
            raise fields[name].error(f"{name} may be at most {most:,.0f}, and is {fields[name].text()}")
        return fields[name].number() if name in fields else default

    def size(name: str, default: float, unit: int = MIB) -> int:
        return int(number(name, default, MAX_BYTES / unit) * unit)

    seconds = parse_seconds(fields["time_limit"]) if "time_limit" in fields else seconds
    multiplier = number(*(("time_multiplier", 5) if legacy else ("ac_to_time_limit", 2)), _MOST_MULTIPLIER)
    compiling = Limits(number("compilation_time", 60, MAX_SECONDS), size("compilation_memory", 2048))
    return {
        "limits": Limits(seconds or 1.0, size("memory", 2048), size("output", 8)),
        "helper_limits": Limits(
            number("validation_time", 60, MAX_SECONDS),
            size("validation_memory", 2048),
            size("validation_output", 8),
        ),
        "compile_limits": compiling,
        "time_inference": None
        if seconds
        else TimeInference(multiplier, number("time_resolution", 1, MAX_SECONDS)),
        # A limit that is not stated is the judge's to choose.
        "code_bytes": size("code", 0, 1024) or None,
        "counts_stderr": "output" in fields and not legacy,
        "passes": _passes(fields.get("validation_passes"), multi_pass, diagnostics),
    }


def generator_limits(node: Node | None) -> Limits:
    seconds = node.fields().get("generator_time") if node else None
    return (
        replace(GENERATOR_LIMITS, time_s=parse_seconds(seconds))
        if seconds and not is_null(seconds)
        else GENERATOR_LIMITS
    )


def _passes(node: Node | None, multi_pass: bool, diagnostics: Diagnostics) -> int:
    if node is None:
        return 2 if multi_pass else 1
    if not multi_pass:
        report_ignored(diagnostics, node.where, "validation_passes needs `type: multi-pass`")
        return 1
    return node.integer(2, _MOST_PASSES)
