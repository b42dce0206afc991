input:
  lines:
    - n
    - a[n]
  values:
    n: 1..1e5
    a: -1e9..1e9
