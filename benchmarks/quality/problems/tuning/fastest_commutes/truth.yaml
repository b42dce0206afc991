input:
  lines:
    - n m
    - edges[m]: u v w
  values:
    n: 2..1000
    m: n-1..min(3000, n*(n-1)//2)
    u v: 1..n
    w: 1..1e9
  rules:
    - u < v
    - simple(edges)
    - connected(edges, n)
