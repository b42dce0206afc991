"""Changing a case so that a condition holds, as by setting k under `k == sum(a)`.

The generator mends what it has drawn, and the shrinker what it has cut.

Concepts
    A *site* (`sites.py`) is a line or a list that has conditions, with the earlier items of the same record.
    It says which values may change. An *adjustable* part (`adjustable.py`) is a piece of a condition that
    can be given another value: a name, a cell, or the sum or an extreme of a list. A *scale* (`scale.py`)
    shows the legal values of a name as a range of whole *steps*, so that one search serves all domains.

How data flows
    A `Mender` (`mender.py`) is made once for a site, with a *fix* for each condition. For a comparison
    (`comparison.py`), `solving.py` finds the nearest setting of one part at which it holds, and
    `spreading.py` spreads a new sum or extreme over a list. `divisors.py`, `neighbours.py`, `repeats.py` and
    `squares.py` each fix one function. A fix proposes changes to a `Mending` (`mending.py`), which takes
    them if they reach the goal and keep the conditions that already hold.

Invariants
    - No value changes on which a count, a bound or an `if` already depends, nor any outside the record.
    - Lists are replaced, never changed in place, so a proposal that is refused leaves no trace.
    - With a `DrawState` a change is random and keeps the look of a list. Without, it is the simplest.
    - Mending may fail, and may break a list's own rules. The caller checks the result.
"""
