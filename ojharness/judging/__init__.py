"""Judges one program on one input: whether the input is legal, the verdict, and the evidence for it.

Most of this runs inside a job, whose `WorkerContext` (`context`) gives it the problem and its runners.

    input, answer --JudgedProgram.judge--> Attempt --describe_failure--> Evidence --as_failure--> Failure

1. The `ProblemType` (`problem_types/`) runs the program: on a whole input, against an interactor, or in
   several passes. For a function that is called, `calls/` reads the arguments and compares the result.
2. `rulings` looks at how the run ended. If it ended well, `checkers` rules on the output, by comparison with
   the answer or by the problem's own checker. `conventions/` calls the checkers of other judges. The outcome
   is a `Ruling`: a verdict with its reason.
3. `vetting` makes that JE if it may be the judge's doing, as when a checker accepts nonsense.
4. The `Attempt` holds the run with its ruling. For a failure, `describe_failure` turns it into `Evidence`,
   with a diff and a hint (`hints/`). `locate_case` narrows that to the first wrong case, and `failing_line/`
   finds the line at which the program went wrong.

Beside that path, `Legality` (`legality`) says whether an input keeps the contract and satisfies the
validators, the `Oracle` (`oracle`) answers an input that has no stored answer, `scoring` adds up tests into
groups, and `expectations` says whether a solution did what its package expects of it.

Invariants:

- A fault of the judge, a checker or an interactor is JE, and never counts against the program.
- Hints and failing lines explain a verdict and do not change it. Only under `--debug` does a fault that the
  debug build catches become the verdict.
- `Evidence` keeps bytes, so that its input can be run again. It becomes text only in the result's `Failure`.
"""
