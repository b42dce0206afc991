"""One module or folder for each command. The command line and `ojharness.api` call the same functions.

A command takes a loaded `Problem`, the `Options` that commands share, and its own arguments. It returns one
record from `ojharness.results`. `run` shows the usual steps:

1. Load the programs and select the tests, so that wrong usage is refused before any worker starts.
2. Open a `Session`, which holds the pool of workers, reports progress and gathers diagnostics.
3. Have `suites`, `search` or `classroom` do the work on that session.
4. Build the record, with `session.notes` last, since later notes do not reach it.

To add a command, write its module and its record, give it flags in `cli/arguments.py` and an entry in
`cli/dispatch.py`, and draw the record in `reports/terminal/`.

Invariants:

- A command prints nothing. Progress goes to the listener in `Options`.
- No command imports another. What two of them need belongs in a lower layer.
- A failing program is a result, not an exception. Wrong usage raises `UsageError`. A fault of the judge is JE
  in the record, or raises `JudgeFault` where there can be no record.
"""
