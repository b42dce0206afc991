"""Random legal cases for any contract. `generator.generate` is the entry point, and `shapes/` has its own.

Concepts
    A *drawer* is a function that draws one node of the layout into a record. A *pin* (`pins.py`) holds a
    name to a value, a range or a bound. The *caps* `size` and `magnitude` keep a case small. A *dead end* is
    a draw that cannot be completed. A `Policy` (`draw_file.py`) holds all that a caller decides.

How data flows
    Every contract is drawn in the same way, and each step sees only what the one before has left open.

    1. Bounds. `bounds` writes what the rules imply into the domains, and `draw_case.py` makes the drawers.
    2. Building. A list's rules construct its columns, as `tree` does its edges (`draw_list.py`).
       `fitted_columns.py` makes those keep the conditions of their rows, and `budgets.py` plans for sums.
    3. Repair. Where a condition is still false, `repair_counts.py` and `repair_values.py` change values.
    4. Retry. What is left is drawn again: the line, the row, and at last the case, under lower or higher
       caps. `draw_file.py` does that, shares out the totals, and names the rule when it gives up.

Invariants
    - Every case that is returned is legal and keeps its pins. Caps give way where they must; pins never do.
    - Draws favour bounds, ties and extreme sizes, because faults gather there.
    - Within one `version.GENERATOR_VERSION`, a seed gives the same bytes on every machine. So nothing may
      depend on the order of a set, on the clock, or on whether numpy is loaded already.
    - numpy is imported only for long lists.
"""
