input:
  lines:
    - n a b c
  values:
    n: 1..1e18
    a b c: 1..1e9
