"""Runs a problem's own Python (rules.py, generators.py and check functions) in a sandbox.

No process of the judge ever executes a hook. Each starts a *host* when it first needs one: a confined
interpreter that can read this package, the installed packages and the problem's folders, and nothing else.

    the judge                                   the host, in a jail
    process.run_hook(module, job, ...)  ---->   host.serve, which calls job(module, ...)
    checks the reply against its type   <----   a value or an error, and what the hook printed

A *job* is one of our own functions, whose first argument is a `PythonModule`. It loads that with `modules.py`
and does a whole piece of work, such as making or validating a file, so that a search pays for one round trip
a file. The small jobs are in `jobs.py`, and the others lie beside the code that needs them.

Two rules keep the boundary sound:

- Requests are pickles, but a reply is only ever decoded as the plain type that the caller names.
- `modules.py` refuses to load a hook outside a host.
"""
