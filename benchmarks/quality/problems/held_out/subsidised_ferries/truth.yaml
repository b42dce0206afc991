input:
  lines:
    - n m
    - ferries[m]: u v w
  values:
    n: 2..80
    m: 0..500
    u v: 1..n
    w: -1e9..1e9
  rules:
    - u != v
