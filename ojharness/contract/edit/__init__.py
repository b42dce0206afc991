"""New cases from given ones: mutated for a search, or shrunk for a report.

Both halves edit parsed cases (dicts of values and lists), so that an edit can respect the layout.

- `mutate/` makes random variations of an input, and cuts a large input down to a part of it.
- `shrink/` reduces a failing input, without chance, to the simplest one that still fails.

They see a case in the same two ways, both defined in `shrink/`:

- A *cell* (`order.Cell`) is one number, choice or character. Its value is handled as *steps*, a whole number
  that its domain converts to and from, so one edit serves integers, decimals and letters alike.
- A *dimension* (`dimensions.Dimension`) is something whose positions can be removed: a size such as `n`, with
  all the lists that it counts, or a string or list of free length.

An edit changes a cell or a dimension and ignores what depends on it. `rebuild` then copies the case so that
lists follow their counts and values lie within their bounds. That does not ensure the contract's rules. An
edited case is known to be legal only once it has been written and read back, which the shrinker does for each
candidate, and which callers of `mutate/` do with `as_legal_file`.

Nothing here runs a program, and the cases that a caller passes in are left as they were.
"""
