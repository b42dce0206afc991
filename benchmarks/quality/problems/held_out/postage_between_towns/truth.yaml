input:
  lines:
    - n
    - roads[n-1]: u v w
  values:
    n: 1..1e5
    u v: 1..n
    w: 0..1e9
  rules:
    - tree(roads, n)
