"""The parts of a compiled contract, and the behaviour that belongs to each.

Concepts
    The *tree* (`tree.py`) is the layout. A `Line` holds fixed words, fields and arrays; a `Repeat` is a list
    of rows; `Tagged` and `Conditional` choose between layouts. `Inventory` lists a tree's nodes by kind.

    Three kinds of *form* hang on the tree, with one class for each variety:

    domains/   the values that a name may take: integers, decimals, choices, strings, patterns
    extents/   how a list ends: after a count, at a sentinel, or at the end of the line or the file
    rules/     promises about a whole list, such as `distinct` or `tree`

    An *expression* (`expressions.py`) is a bound, a count or a condition. Its *term* is a tuple, either
    `("const", 3)`, `("name", "n")` or `(operator, *terms)`, and is taken apart with `match`. It is evaluated
    in an *environment*, the latest value of each name that has been read. A *symbol* (`symbols.py`) is what
    is known of a name before any input: its kind and its range. A *scope* maps names to symbols.

    `sampling/` draws numbers, lists and graphs for the forms. `packed/` checks long lists with numpy.

How data flows
    A tool walks the tree, and asks each form for its part of the work: a domain parses, spells, draws and
    simplifies its values, and a rule checks and builds its list. So a new form is one class, listed in the
    `__init__.py` of its folder, and no tool changes.

Invariants
    - A bound or a count uses only names that are read before it.
    - A condition sits on the first line or list at which all its names are known.
    - The range of a symbol or an expression may be too wide, and is never too narrow.
    - Nothing here imports a tool.
"""
