"""Which functions of generators.py are generators, and what they take."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from msgspec import Struct

from ojharness.model import PythonModule
from ojharness.problems.hooks.host import as_text
from ojharness.problems.hooks.modules import load

_NAMES_OF_AN_RNG = ("rng", "rnd", "rand", "random", "r")


class GeneratorFunction(Struct, frozen=True):
    """All that the judge knows of a generator function, which only a host can call."""

    summary: str  # The first line of its docstring.
    is_finite: bool
    parameters: tuple[str, ...]  # After the `rng`.
    required: tuple[str, ...]
    takes_any: bool  # Whether it has `**parameters`.
    takes_share: bool  # Whether its `size` is from 0 to 1, for a search to choose. `size=1000` is not.

    def unknown_among(self, names: Iterable[str]) -> list[str]:
        return [] if self.takes_any else [name for name in names if name not in self.parameters]


def find_functions(module: PythonModule) -> dict[str, GeneratorFunction]:
    """Those in `__all__`, or else each public one that is finite or takes an `rng`. This runs in a host."""
    loaded = load(module)
    if hasattr(loaded, "__all__"):
        listed = {name: getattr(loaded, name, None) for name in loaded.__all__}
        return {name: _described(function) for name, function in listed.items() if callable(function)}
    return {
        name: _described(value)
        for name, value in vars(loaded).items()
        if inspect.isfunction(value) and value.__module__ == loaded.__name__ and not name.startswith("_")
        if _is_finite(value) or _takes_rng(value)
    }


def _described(function: Callable[..., Any]) -> GeneratorFunction:
    parameters = dict(list(inspect.signature(function).parameters.items())[1:])
    named = [one for one in parameters.values() if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
    size = parameters.get("size")
    return GeneratorFunction(
        summary=as_text(inspect.getdoc(function) or "").partition("\n")[0],
        is_finite=_is_finite(function),
        parameters=tuple(parameters),
        required=tuple(one.name for one in named if one.default is one.empty),
        takes_any=any(one.kind == one.VAR_KEYWORD for one in parameters.values()),
        takes_share=size is not None and isinstance(size.default, float) and size.default <= 1,
    )


def _takes_rng(function: Callable[..., Any]) -> bool:
    first = next(iter(inspect.signature(function).parameters.values()), None)
    return first is not None and (first.name in _NAMES_OF_AN_RNG or "Random" in str(first.annotation))


def _is_finite(function: Callable[..., Any]) -> bool:
    return inspect.isgeneratorfunction(function) and not inspect.signature(function).parameters
