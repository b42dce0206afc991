"""`batch` and `ojharness.Runner`: sources and tests that come as text, judged one request at a time.

    a dict --read_request--> Request --Assignments--> Assignment --judge_request--> BatchResult

- `requests` checks what the caller has sent.
- `assignments` loads the problem that a request names, once, and gives it the request's limits.
- `job` judges one request in one process, with the steps of `run`.
- `judge` sends that job down one of its `Lanes`, and `stream` hands the results back in order.

`ojharness.Runner` is the public face of those two. The command line uses them directly.

Invariants:

- A request that cannot be judged spoils no other.
- Nothing of a request stays in the cache, or where a later program could read it.
- Memory does not grow with the number of requests.
"""
