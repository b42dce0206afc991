input:
  lines:
    - a b
  values:
    a: 1..1e18
    b: a..1e18
