input:
  lines:
    - n k s
  values:
    n: 1..1e9
    k: 1..min(n, 1000)
    s: 1..1e12
