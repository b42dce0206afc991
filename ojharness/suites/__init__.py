"""Works with a problem's *suite*, its tests as a whole, where `judging` sees one input at a time.

There are four parts, and each uses only those above it:

    run/      judges many programs on stored tests, and adds up their results
    inputs/   makes one new input from a generator and a seed
    build/    makes the stored tests: from a spec's plan, or from a package's script
    mutants/  plants slips in a right solution, to see whether the suite rejects them

So `build` has `inputs` make each file, has it validated and answered by the reference, and stores it with
its hash in a manifest. `run` later judges programs on what was stored. The search also draws on `inputs`.

Each part has two sides. The command's process decides what to do next, and holds the `Session`. The work
itself is done by jobs on the session's pool, which get a `WorkerContext` and return plain data.

Invariants:

- No generated input is stored as a test before it has been validated.
- `build` never overwrites or removes a test that it did not make.
- Work that is kept in the cache is keyed by all that it depends on, so reusing it only saves time.
"""
