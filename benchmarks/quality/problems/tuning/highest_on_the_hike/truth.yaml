input:
  lines:
    - n q
    - h[n]
    - hikes[q]: a b
  values:
    n q: 1..1e5
    h: -1e6..1e6
    a: 1..n
    b: a..n
