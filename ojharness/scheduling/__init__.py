"""Runs jobs: in this process, in local worker processes, or on a Dask cluster. It knows nothing of judging.

A *job* is a module-level function and plain arguments. It is called as `function(context, *arguments)`. The
*context* is what a process keeps from job to job, such as open jails. Each process opens its own from the
pool's *setup*, which is sent to it once.

A `Pool` (`pool`) is the one interface. `submit` gives a ticket, by which the result is claimed; `next_done`
gives whichever finishes next; `call` and `map` cover the usual cases. There are three:

    InlinePool    this process, one job at a time, with nothing to start or copy
    LocalPool     worker processes on this machine (`local`, `worker`), which a small command never starts
    ClusterPool   Dask (`cluster`), whose workers share no files with us, so blobs travel by their hash

A command's `Session` chooses the pool, and closes it. A pool serves one thread; `Lanes` (`lanes`) shares
pools among several.

Invariants:

- A job may run in any process, so its arguments and result must pickle, and it cannot count on what an
  earlier job left in the context.
- A job whose worker dies is tried again, so it must be safe to repeat.
- A job's exception is raised where its result is claimed.
- `map` gives results in order. With `next_done`, the caller must see to it that the order does not matter.
"""
