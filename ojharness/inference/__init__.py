"""From example inputs, a statement and validators to a contract. Nothing here runs a process.

`inference.infer_drafts` is the way in for examples alone, and `stated.infer_with` where there are texts too.
Both give `Draft`s, which `spec_text.contract_of` compiles and `spec_text.spec_text` prints.

Concepts

- A *layout* (`layout/shapes.py`) is the lines and lists of an input, with nothing known of their values.
- A *slot* is the internal name of one value or list of a layout. Facts are about slots. The names that a
  person reads, such as `n`, are in `Draft.names`, and are put in only when a spec is printed.
- A *term* (`terms`) is an expression over slots.
- A *fact* (`facts`) is a `Form` (the type of a value), a `Bound`, a `Rule` or a `Total`. Each has a `Source`.
  It is *stated* if somebody wrote it down, and otherwise a *guess*.
- A *draft* is a layout with all its facts, which may overlap or disagree.
- A *habit* is a condition that the examples keep, with too little evidence to be a fact. An `Envelope` keeps
  to the examples' own ranges and habits, and tells which *assumptions* an input makes beyond them.

How data flows

1. The layout comes from the statement or a validator if the examples fit it, and else `layout/` searches the
   examples for one.
2. Each of `sources/` gives facts. A text speaks in its own names, which `alignment` ties to slots.
3. `ranges` turns stated comparisons into bounds, and `veto` drops any stated fact that an example breaks.
4. `merge` settles what overlaps, giving each slot one of `domains`. `spec_text` prints the result as a spec,
   with `comments` that name each line's source, and that spec is compiled as any other.

Invariants

- The examples are legal, whatever a text seems to say. `soundness` and `veto` check that the contract reads
  the small ones; larger ones are held against its constant bounds.
- A draft is never changed in place. Adding or withdrawing a fact gives a new one, so a guess can be tried and
  taken back. Only `merge` decides between facts, and the surer source wins.
- A constraint that was not understood, or was vetoed, is reported in `Inferred.unread`.
"""
