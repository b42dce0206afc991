input:
  lines:
    - n goal f
    - wells[n]: x a
  values:
    n: 1..2000
    goal: 2..1e9
    f a: 1..1e9
    x: 1..goal-1
  check: truth.py:legal
