input:
  lines:
    - n k
    - a[n]
  values:
    n: 1..1000
    k: 1..1e4
    a: 1..1e9
