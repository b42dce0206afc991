"""From example inputs, a statement and validators to a contract.

A `Draft` is a layout with `facts` about its values. Each fact has a source, and the surer source wins.

1. The layout comes from the statement or a validator if the examples fit it, and else `layout/` searches the
   examples for one.
2. Each of `sources/` gives facts: guesses from the tests, a validator's answers to probes, pins, the
   statement or typed constraints, and a validator's source. `alignment` ties a text's names to the layout.
3. The examples `veto` any stated fact that one of them breaks.
4. `merge` settles what overlaps, and `spec_text` prints the result as a spec, which is compiled as any other.

`inference.infer_drafts` is the way in for examples alone, and `stated.infer_with` where there are texts too.
"""
