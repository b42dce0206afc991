"""`harden`: find the wrong programs that a suite accepts, and the fewest new tests that stop them.

1. `entrants` gathers the programs, and the stored tests judge them.
2. `scopes` says where new tests can go: in each subtask, or else in the suite as a whole.
3. For each scope, a `Crowd` searches the programs that pass it.
4. `choosing` makes few tests of the finds. It asks `cover` for the fewest, and `votes` whether the reference
   may be the one that is wrong.
5. Ordinary cold runs on those tests decide who has fallen, and the whole suite gives each its new verdict.
6. `saving` writes the tests, and `result` makes the record.

Invariants:

- A program is broken only by a cold run on a legal input.
- Nothing is written before the end, so an interrupt leaves the tests as they were.
- No stored test is changed, and no input whose legality is a guess joins them.
"""
