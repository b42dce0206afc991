input:
  cases: {count: 1..500, total: {n: 5000}}
  lines:
    - n
    - p[n]
  values:
    n: 1..5000
    p: 1..n
  rules:
    - permutation(p)
