input:
  lines:
    - n b
  values:
    n: 1..1e18
    b: 2..10000
