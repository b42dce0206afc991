input:
  cases: {count: 1..100}
  lines:
    - n
  values:
    n: 1..1e18
