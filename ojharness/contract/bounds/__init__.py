"""From rules to bounds: `v == u + 1` becomes the domain `v: u+1..u+1`, so no draw has to wait for it.

Concepts
    A *fact* is a condition that every legal input keeps. Some are written (`facts.py`). Others follow from a
    limit on a sum (`sums.py`) or from the room that a rule needs (`room.py`): a simple graph has at most
    `n*(n-1)//2` edges. A *bound* is a fact solved for one name, in terms of names that are read earlier.

How data flows
    `rewrite.py` walks a layout in reading order. For each value, `tighten.py` gathers the facts about the
    rest of its row or case, `solve.py` isolates the name and puts the ranges of later values in their
    place, and `arithmetic.py` keeps the tightest result. The walk repeats, since a narrower later value may
    narrow an earlier one. There are three ways in:

    `drawing.tightened_for_drawing`   all facts, for the generator, which calls it on a subtask's contract too
    `drawing.narrowed_values`         the fixed limits among those, for the shrinker and for coverage
    `tighten.TightenForGroup`         the written facts, for the contract with which a subtask is read

    `list_lengths.py` bounds a list without a count, while that list is being compiled.

Invariants
    - Rules stay in the contract, so a bound that is missed costs only tries, and never legality.
    - A bound lies within the declared domain.
    - Only a value that is sure to be read can bound an earlier one: a list may be empty, and an `if` false.
    - A limit that values of one line share, such as `n*m <= 1e5`, is left to `mend`. As a bound it would let
      the first of them take all there is.
"""
