input:
  lines:
    - n s
    - c[n]
  values:
    n: 1..4
    s c: 1..50000
  rules:
    - distinct(c)
  check: truth.py:legal
