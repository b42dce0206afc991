input:
  cases: {count: 1..1e4, total: {n: 2e5}}
  lines:
    - n k
    - a[n]
  values:
    n: 1..2e5
    k: 1..n
    a: 1..n
