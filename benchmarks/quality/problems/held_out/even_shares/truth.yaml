input:
  lines:
    - n m
    - a[n]
  values:
    n: 1..2e5
    m: 2..1e9
    a: -1e9..1e9
