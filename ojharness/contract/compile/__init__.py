"""From the YAML of an `input` or `output` block to a `Contract`.

Concepts
    A block has three parts that refer to each other by name: `lines` is the layout, `values` gives each name
    a domain, and `rules` relates them. `header` and `cases` make the frame around the layout.

How data flows
    `compiler.py` is the entry point. `parse_layout.py` walks `lines` in reading order, and keeps a scope of
    the names read so far. At each name it asks `Declarations` (`parse_domain.py`) for the domain, which is
    compiled in that scope. After each line and list it asks the `RuleBook` (`parse_rules.py`) for the rules
    whose names have just become known. The frame comes last, since a total may use any name of a case.

    The other modules refuse layouts that a reader could not tell apart: lists without a count
    (`open_lists.py`), values joined without spaces (`joined_words.py`), and a count of cases that is read in
    the header (`case_counter.py`).

Invariants
    - Every error is a `UsageError` with the file, line and column of its cause.
    - Every declared name is read, and every rule is attached somewhere.
    - Domains are as declared, apart from rules such as `prime(p)` that select a kind of domain. What else
      follows from the rules is derived by `bounds`, when a tool asks.
    - No text of a spec is run as Python. Expressions are parsed into terms, and only terms are evaluated.
"""
