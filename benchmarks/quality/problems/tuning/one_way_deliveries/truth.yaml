input:
  lines:
    - n m
    - streets[m]: a b t
  values:
    n: 2..100
    m: 2..1000
    a b: 1..n
    t: 1..10000
  rules:
    - a != b
  check: truth.py:legal
