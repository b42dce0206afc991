"""Turns what the user names as PROBLEM into a `Problem`, the one record that all later layers work from.

    an id, a path or a URL --formats.load.load_problem--> Problem --overrides.customised--> Problem

- `formats/` recognises and reads specs, packages, folders of tests and statements. It also writes packages.
- `overrides` applies the flags that stand in for a spec, such as `--checker`, and the settings that a
  statement gives where nothing else states them.
- `hooks/` runs a problem's own Python functions, which are called *hooks*, in a confined process.
- `contests` resolves several problems for one command, and goes on past one that is broken.

Two steps need to run programs, and so follow in `suites`: making the tests that a package leaves to its
script (`with_scripted_tests`), and inferring a time limit from its solutions (`settle_limits`).

Invariants:

- A `Problem` is frozen. Each step returns a changed copy, and adds what it has to say to its `diagnostics`.
- A problem may be a stranger's. No process of the judge executes its code.
- A fault in the tests alone does not stop loading. It goes in `test_faults`, and stops whatever uses them.
"""
