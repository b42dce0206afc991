"""What can be said about a contract and its cases. Nothing here changes either.

From the contract alone:

- `sizes` tells which names are *sizes* (they count a list, a word's letters or a graph's nodes) and which are
  *indices* (values that a size bounds). Generating, mutating and shrinking all treat those apart from other
  values: a changed size changes the layout, and an index must be renumbered when a position goes.
- `description` prints the contract for a person.

From the contract and some cases, which must be legal, as `io.reader.read` gives them:

- `places` walks a case beside its layout. It yields each field, array and list with the dict or list that
  holds its value, and keeps an environment current, so that a bound such as `r: l..n` can be computed there.
  Use it for any new question about the values of a case.
- `coverage` lists the bounds, choices and tags that no file of a suite reaches.
- `portrait` sums up an input that is too large to show, by its sizes and its plainest shapes.
"""
