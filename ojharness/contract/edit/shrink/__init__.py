"""From a failing input to the simplest legal one that still fails. `shrinker.shrink` is the way in.

Concepts

- The *order* (`order.Order`) says which of two inputs is simpler: fewer cases, then fewer values, then fewer
  *nontrivial* cells (those not at their domain's simplest value), then values nearer to the simplest.
- The *state* (`state.ShrinkState`) holds the best input so far, the predicate and the deadline.
- A *pass* is a function of the state that proposes candidates. `removal_passes` take things away, and
  `value_passes` keep the shape and simplify the values. `shrinker` runs them until none makes progress.
- `dimensions` has the ways to remove positions, such as contracting an edge to remove a node. `rebuild`, with
  `mend_counts` and `mend_values`, makes an edited case fit its layout again.

Invariants

Every candidate goes through `ShrinkState.attempt`. That writes it, skips a file that it has seen, reads it
back strictly, compares its order with the best, and only then calls the predicate. So the predicate sees only
legal files, each once, and the best input only ever gets simpler, which is why shrinking ends. No choice is
random: the same answers from the predicate give the same result.

Designing a pass

1. Start from an input on which the shrinker stops too early, and ask what must change at once to get past it.
   A pass earns its place by such an edit, as `remove_pairs` does by removing both brackets of a pair.
2. Propose freely, through `attempt`, `attempt_case` or `attempt_steps`. A candidate that is illegal, repeated
   or not simpler costs no run of the program. A pass may cost time, but cannot make the result wrong.
3. Count the calls of the predicate where nothing can improve, since each pass ends with such a round. Try the
   boldest edit first, search amounts with `push_to_largest`, and try all pairs only among a few things.
4. A success replaces `state.cases`, `state.cells` and `state.dimensions`. Read them again, or return: the
   pass will be run again. Never change them in place.
5. Call `state.check_deadline` in any long loop that makes no attempt.
6. List the pass in `shrinker`: in `_USUAL_PASSES` if it often succeeds, or else in `_LAST_RESORTS`. With
   `keeps_values`, only the passes of `removal_passes` are run.
"""
