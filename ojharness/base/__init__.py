"""Tools that any layer may use. Nothing here knows of problems, programs or verdicts.

Content and where it is kept:

- A `Blob` (`blobs`) is bytes with a name, in a file or in memory. A file is read only when it is needed, and
  its hash lets it travel to a cluster. `fingerprint` hashes any plain data, and makes the keys of all caches.
- The cache (`cache`) is the user's folder of builds, unpacked archives and scratch space. An entry appears by
  one rename, so judges share it without locks.
- A `Store` (`store`) keeps small typed values in the cache, for one build of the judge.
- `atomic_files` writes into the user's own folders: a whole set of files, or none.

Telling the user: code adds errors, warnings and notes to a `Diagnostics` (`diagnostics`), and a command puts
their messages in its result. What must stop the command is raised instead, as one of `ojharness.errors`.

Reading what a stranger wrote: `archives` unpacks zips, `yamlnodes` parses YAML, `encodings` works out an
encoding, `boundary` keeps links from leading out of a package, and `bounded` runs a parser under limits.

The rest starts more processes of this package (`own_process`, `detached`), reads inherited limits
(`ulimits`), and formats text and units.

Invariants:

- The cache only saves time. Whatever is missing or damaged there is made again.
- A message is for people. Code tells diagnostics apart by severity and `Code`.
- Every command loads some of these modules, so their imports count towards start-up time.
"""
