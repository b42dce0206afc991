"""New inputs from a legal one.

A real test keeps every promise of its problem, even those that the contract lacks or that a random draw would
seldom meet. An input that is close to it often keeps them too.

- `edits.mutated` applies a few random mutators. Each changes cells of a copy of one case, or the length or
  order of a list, and the copy is rebuilt to fit the layout.
- `literals.with_literal` puts a given number or word in, and `tiling.tile` makes a large case of copies.
- `cuts.cut` keeps a `Window` of a large input: a few of its cases, and a stretch of each long list.
  `cuts.halvings` gives a series of ever smaller cuts.

The results fit the layout, but may break a rule. Pass them to `cuts.as_legal_file`, which gives the file, or
None. All chance comes from the caller's `Random`, so a seed repeats a result.

To add a mutator, write a method of `editor.Editor` that changes `self.case`, and add it to a list there.
"""
