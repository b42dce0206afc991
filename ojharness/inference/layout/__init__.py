"""Finding the layout of an input: its lines, its lists and what counts them.

A layout (`shapes`) is a sequence of lines and lists. A line has single values, and perhaps one *run*: an
array, or text to its end. A list has rows of one or more lines, and an *extent*: a count, which is one of a
few `formulas` over earlier values, a closing line, or the end of the file. `walk` reads an example by a
layout, and hands over each occurrence of a list as a `Table` of tokens, or raises `Misfit`.

Many layouts fit any few examples, so each gets a *cost*: the rarer a construct is in real formats, the more
it costs. The costs are a heuristic, and have a meaning only beside one another.

1. `layout_search` is a best-first search over `partial_layouts`. Each is the start of a layout, with how far
   it has read every example. All examples are read in step, so a wrong count is refuted early.
2. `moves` lists how a partial layout can go on: by a line (`line_shapes`), by a list of one-line rows, or by
   opening or closing a *block*, which is a list whose rows take several lines. A line with brackets or
   commas (`punctuated_lines`) adds several shapes at once, one for each of its values and lists.
3. `ranking` adds to the cost of each complete layout what its values say, such as that pairs look like edges.
4. `refinements` adjusts the winners where the values tell more than the lines did, as with kinds of query.

The search counts its work and never reads a clock, so the same examples always give the same layouts. Each
layout that it returns has read every line of the examples that it was given.

To teach it a new count, add a `Template` to `formulas.COUNTS`.
"""
