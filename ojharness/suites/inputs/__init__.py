"""Makes new inputs for a problem, one file at a time. `gen`, `build` and the search all get theirs here.

A *generator* is one of three things, and each runs where it is safe to:

    the contract's own           in the worker, or in a hook host if the contract has a check function
    a function of generators.py  in a hook host
    a program                    in a jail, with the seed among its arguments

A `GeneratorCall` (`generators`) names one, with its arguments and the `Legality` that its files must
satisfy. `make_file` takes a call, a seed and a `Scale`, which is how large a search wants the file to be, and
gives a `GeneratedFile`.

A problem without a contract can have one inferred from its tests and statement (`inference`). The package
`ojharness.inference` runs no programs, so the part that does is here: finding out whether a validator can be
trusted (`validator_trust`), and letting validators and a right solution correct the contract (`corrections`).

Invariants:

- A `GeneratedFile` is not validated yet. Whoever asked for it checks it against the call's `Legality`.
- `GeneratorCall.seed_for` depends only on the call and its purpose, not on the worker or the order of jobs.
- Every generator runs under a time limit, and its failure is never a submission's.
"""
