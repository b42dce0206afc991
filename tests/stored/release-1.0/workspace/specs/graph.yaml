input:
  lines:
    - n m
    - edges[m]: u v w
  values:
    n: 2..500
    m: n-1..min(2000, n*(n-1)//2)
    u v: 1..n
    w: 1..1e9
  rules:
    - simple(edges)
    - connected(edges, n)
