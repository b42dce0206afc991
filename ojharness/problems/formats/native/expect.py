"""The `expect` block of a spec: the score that each solution must get."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.errors import UsageError, did_you_mean
from ojharness.model import Expectation, Group, Solution, Source
from ojharness.problems.formats.solutions import ANY

_ANY_VERDICT = Expectation(ANY, ANY, "any")


def with_expected_scores(
    node: Node | None,
    solutions: list[Solution],
    folder: Path,
    scoring: Group | None,
    load: Callable[[Path], Source],
    diagnostics: Diagnostics,
) -> list[Solution]:
    """A solution that is in no verdict's folder joins the others, with only its score expected."""
    by_path = {os.path.relpath(one.source.path, folder): one for one in solutions}
    for key, body in node.pairs() if node else ():
        if scoring is None:
            raise key.error("a score is expected, but no group under `tests` has `points`")
        name, score = os.path.normpath(key.text().replace("\\", "/")), _score(body, scoring.points or 0.0)
        if name not in by_path:
            if not os.path.exists(folder / name):
                raise key.error(f"no such solution: {folder / name}{did_you_mean(name, by_path)}")
            if any(name.startswith(f"{known}/") for known in by_path):
                raise key.error(f"{name} is only a part of a solution; name its folder")
            try:
                by_path[name] = Solution(load(folder / name), (_ANY_VERDICT,))
            except UsageError as error:
                diagnostics.warning(f"skipped {error}")
                continue
        first, *others = by_path[name].expectations
        by_path[name] = replace(by_path[name], expectations=(replace(first, score=score), *others))
    return list(by_path.values())


def _score(body: Node, most: float) -> tuple[float, float]:
    """A number, or a range for a checker's partial scores: `30..50` or `[30, 50]`."""
    node = body.fields(("score",)).get("score", body) if isinstance(body.value, dict) else body
    ends = (
        node.items()
        if isinstance(node.value, list)
        else [replace(node, value=end.strip()) for end in node.text().split("..")]
    )
    if len(ends) not in (1, 2):
        raise node.error("expected a score, or the lowest and the highest")
    low, high = ends[0].number(least=0), ends[-1].number(least=0)
    if low > high:
        raise node.error(f"the range {low:g}..{high:g} is empty")
    if low > most + 1e-6:
        raise node.error(f"no solution can score {low:g}: the groups' points add up to {most:g}")
    return low, high
