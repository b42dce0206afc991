input:
  lines:
    - n k
    - a[n]
  values:
    n: 1..1000
    k: 1..n
    a: -1e6..1e6
