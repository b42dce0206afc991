"""Loads a bundled problem without the harness, and prints its cases by a route of its own."""

import contextlib
import importlib
import io
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]

Case = dict[str, Any]


def _xiangqi_text(cases: Sequence[Case]) -> str:
    lines = []
    for case in cases:
        lines.append("{n} {black_row} {black_col}".format(**case))
        lines += ["{kind} {row} {col}".format(**piece) for piece in case["pieces"]]
        lines.append("")
    return "\n".join([*lines, "0 0 0\n"])


def _game_text(cases: Sequence[Case]) -> str:
    rows = [" ".join(map(str, row)) + "\n" for case in cases for row in case["board"]]
    return f"{len(cases)}\n" + "".join(rows)


@dataclass(frozen=True)
class Bundled:
    name: str
    rules: ModuleType
    generators: ModuleType
    reference: ModuleType
    text: Callable[[Sequence[Case]], str]

    def cases(self, generator: str, calls: int, seed: int = 1, **args: object) -> list[Case]:
        rng = Random(seed)
        made = [getattr(self.generators, generator)(rng, **args) for _ in range(calls)]
        return [case for item in made for case in (item if isinstance(item, list) else [item])]

    def solve(self, text: str) -> str:
        """What the reference prints for this input."""
        with mock.patch("sys.stdin", io.StringIO(text)), contextlib.redirect_stdout(io.StringIO()) as output:
            self.reference.main()
        return output.getvalue()


@cache
def load(name: str) -> Bundled:
    folders = [ROOT / "problems" / name, ROOT / "solutions" / name]
    # Both problems have modules of these names, so none may be found in `sys.modules` or be left there.
    shared_names = ("rules", "generators", "reference")
    hidden = {module: sys.modules.pop(module) for module in shared_names if module in sys.modules}
    try:
        with mock.patch("sys.path", [*map(str, folders), *sys.path]):
            rules, generators, reference = map(importlib.import_module, shared_names)
            for loaded_on_demand in folders[1].glob("_*.py"):
                importlib.import_module(loaded_on_demand.stem)
    finally:
        for module in shared_names:
            sys.modules.pop(module, None)
        sys.modules.update(hidden)
    text = _xiangqi_text if name == "uva1589" else _game_text
    return Bundled(name, rules, generators, reference, text)
