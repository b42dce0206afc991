input:
  cases: {count: 1..20, until: 0 0}
  lines:
    - n m
    - pairs[m]: a b
  values:
    n: 1..100
    m: 0..min(500, n*(n-1)//2)
    a b: 0..n-1
  rules:
    - simple(pairs)
