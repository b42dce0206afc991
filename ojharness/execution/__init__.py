"""Compiles and runs programs under limits and isolation. It measures, and knows no verdicts.

    Source --build--> Build --Runner.run(input)--> RunStats and Output

- A `Source` is a program's files and language. `programs/` reads one from disk.
- A `Build` (`builds`) is a source compiled by its `Toolchain`. It is cached under all that went into it,
  outside headers included. `precompiled/` makes compiling quicker, and `debugging/` adds sanitizers.
- A `Sandbox` (`isolation/`) is a level of confinement that works on this machine: bubblewrap, Landlock or
  none. A `Jail` is one place confined at that level, with a scratch folder.
- A supervisor (`supervisors/`) lives in each jail. It starts the program, stops it at its `Caps`, and reports
  how it ended and what it used, as `RunStats`.
- A `Runner` (`runner`) joins a build, a jail and limits, and takes one input after another. Opening a jail is
  slow, so each process keeps some runners open (`open_runners`). A `Stage` (`stage`) is a jail that serves
  one program after another.
- A `Launcher` (`launchers/`) decides how a run starts. A *cold* run is a new process. A *warm* run forks a
  loaded interpreter or reuses a resident process, which is quicker, for searches that run many small inputs.
  For verdicts, a `PristineRunner` forks a Python that has loaded no more than a new one would have.

Invariants:

- Compilers are confined as programs are. The level `none` is never chosen unless the user asks for it.
- The scratch folder is emptied between runs, and a stage between programs.
- Caps on time lie beyond the limit, so that `judging` can tell "just over" from "far over".
- A warm run can differ from a cold one, so a failure that shows in one must be confirmed by the caller.
- Where the machine is to blame, as for a full disk, `MachineFault` is raised (`machine_trouble`).
"""
