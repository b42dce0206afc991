input:
  lines:
    - m n
    - offers[n]: a b
  values:
    m: 1..1e9
    n: 1..1e5
    a: 1..m
    b: a..m
