input:
  lines:
    - n m
  values:
    n m: 1..1e12
