"""Reads each kind of PROBLEM into one `Problem` record, and writes a `Problem` out as a Kattis package.

`load.load_problem` is the way in. It unpacks a zip, tells the format by the files that are there, and calls
that format's reader:

    native/                  our own problem.yaml, with a contract and a plan of tests
    kattis/, polygon/, cms/  packages of other judges; kattis/writer_* serve `export`
    hydro/, luogu, dmoj/     problems of online judges, which share `subtasks` and `named_files`
    library_checker/         a folder of that repository, whose tests are always built
    plain, folder            a folder of inputs and answers
    cph, companion           the tests that an editor or a browser extension saved
    statements/              a statement alone, whose samples become the tests

A reader is a function from a path to a `Problem`. It translates its format's rules into the fields of that
record, so that judging needs no knowledge of the format's files. `statements/` also reads any problem's
statement: as a `Document` to show or export, and as `Prose` for inference.

Invariants:

- Every key and file of a package is accounted for (`accounting`). It is used, or noted as unused, or ignored
  with a warning. What would change a verdict, and cannot be honoured, is refused.
- Another judge's layout is not taken for plain tests, which would lose its limits and checker (`foreign`).
  A setting that was seen and not read becomes an `UnreadSetting`, which bars verdicts until a flag states it.
- No link or path may lead out of a package (`base.boundary`).
- The readers of packages are imported only when one is met, since every command starts here.
"""
