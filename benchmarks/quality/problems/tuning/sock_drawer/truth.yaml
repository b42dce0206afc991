input:
  cases: {count: 1..1e4, total: {n: 2e5}}
  lines:
    - n
    - c[n]
  values:
    n: 1..2e5
    c: 1..n
