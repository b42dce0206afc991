input:
  lines:
    - n
    - colour[n]
    - edges[n-1]: u v w
  values: {n: 1..2000, colour: R | G | B, u v: 1..n, w: 0.01..10.00}
  rules:
    - tree(edges, n)
