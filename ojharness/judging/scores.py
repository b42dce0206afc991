"""From the number that a checker gives to a test's score and verdict."""

import math

from ojharness.base.text import clip
from ojharness.errors import JudgeFault
from ojharness.judging.rulings import Ruling
from ojharness.model import Test, Verdict

ROUNDING = 1e-9


def read_score(text: str, culprit: str) -> float:
    if (value := as_number(text)) is None:
        raise JudgeFault(f"{culprit} gave a score that is not a number: '{clip(text, 40)}'")
    return value


def as_number(text: str) -> float | None:
    try:
        return value if math.isfinite(value := float(text)) else None
    except ValueError:
        return None


def has_full_marks(test: Test, unit: str) -> bool:
    """Whether the problem says what the best score on this test is."""
    return unit in ("fraction", "percent") or bool(test.points)


def rule_on_score(
    test: Test, value: float, unit: str, words: str, culprit: str, jury: float | None = None
) -> Ruling:
    """AC only for full marks. Where the problem sets none, they are the `jury`'s, or else any above zero."""
    if unit in ("fraction", "percent"):
        share = value / 100 if unit == "percent" else value
        if not 0 <= share <= 1:
            raise JudgeFault(
                f"{culprit} gave a score of {value:g}, which is not a {unit} of the test's points; "
                "`judge compare --score` takes any number"
            )
        score, full = share * (1.0 if test.points is None else test.points), share == 1
    elif not test.points:
        score = value if test.points is None or unit == "unbounded" else 0.0
        full = value > 0 if jury is None else value >= jury - ROUNDING
    elif unit == "points" and not 0 <= value <= test.points + ROUNDING:
        raise JudgeFault(f"{culprit} gave {value:g} points on a test that is worth {test.points:g}")
    else:
        score, full = value, value >= test.points - ROUNDING
    return Ruling(
        Verdict.AC if full else Verdict.WA, words or ("" if full else f"partial score {score:g}"), score
    )
