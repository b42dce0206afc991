input:
  cases: {count: 1..1000, until: EOF}
  lines:
    - a b
  values:
    a b: 0..1e18
