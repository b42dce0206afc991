"""Judges many programs on a suite. `run`, `compare`, `verify` and `grade` all go through these steps.

1. `submissions` loads the programs, and adapts each to the problem: its graders, macros and languages.
2. `suite` selects the tests, and `time_limit.settle_limits` fixes the limits, measuring solutions if it must.
3. `suite.prepare_tests` puts inputs in the contract's layout, and has the reference give missing answers.
4. `grader.grade` shares out the work among the workers, as the jobs in `jobs`. Each gives a `TestOutcome`.
5. A `SubmissionProgress` (`progress`) gathers one program's outcomes, and knows which tests it still needs.
   Its `SkipRule` says when the rest of a block of tests is not worth running.
6. `failing_lines` adds the failing line to the evidence, and `summary` gives the fields of the result.

A Python program is judged as a `ForkedProgram`, whose passes may come from forks.

Two things spare runs. Tests that are links to the same files share one (`twins`), and `KeptResults`
(`kept_results`) holds outcomes from one command to the next.

Invariants:

- Which outcomes count depends on the order of the tests, and never on the order in which they arrive.
- A time near the limit that was taken beside other runs is taken again alone, unless nothing can hang on it.
- An outcome is kept only if a quiet, healthy machine would give it again. JE is never kept.
"""
