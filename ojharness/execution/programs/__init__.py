"""Turns files on disk into `Source` records: which language, and which files belong together.

A `Language` is data: its endings, and its commands to compile and run. `languages` merges the built-in table
with the user's and the workspace's, and `own_setup` applies `--include` and `--python`. What differs between
languages in their source text, such as how one file refers to another, is in `families`.

`sources.load_source` reads one program, a file or a folder:

1. `source_files` reads the text, and works out its encoding.
2. In a folder, `entry_points` finds the file that starts the program. For a single file, `neighbours` finds
   the local headers and modules that it uses.
3. `assemble` gives the files the names that the compiler needs, and says what to compile and what to start.

A `Collector` (`collector`) does so for everything in the files, folders and zips that a user names.
`calls/` makes a program of a Python file that only defines a function.

Invariants:

- A `Source` holds all of its own files as blobs, so it can be fingerprinted, and built on another machine.
- A file that is named outright must load. One that is met in a folder is skipped with a warning.
- An encoding that was guessed is recorded in the `Source`, so that no verdict rests on it (`legacy_text`).
- A workspace's languages.yaml may be a stranger's, so it can neither run anything unconfined nor open the
  user's files (`language_trust`). Nor does `--include` show a program a problem's secrets (`hidden_files`).
"""
