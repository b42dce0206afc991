input:
  lines:
    - n
    - edges[n-1]: a b c
  values:
    n: 2..3000
    a b: 1..n
    c: 1..1e9
  rules:
    - tree(edges, n)
