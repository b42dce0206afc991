input:
  lines:
    - n
    - p[n-1]
  values:
    n: 2..1000
    p: 1..index(p)
