input:
  cases: {count: 1..20, until: 0}
  lines:
    - n
  values:
    n: 1..1e9
