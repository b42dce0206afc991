"""From a failing input to the smallest legal one that fails in the same way.

A `Reducer` holds the best input so far, a `Predicate` and a deadline. A pass is a function of the reducer: it
makes candidates from the best input, and hands each to `attempt`, which keeps those that still fail. A pass
that does not apply returns at once. `pipeline.py` lists the passes, and confirms what they end with.

A pass must run no program itself, and must depend only on the answers that it gets. `lookahead.py` relies on
both to try its next candidates on other cores.
"""
