input:
  lines:
    - n
    - p[n]
  values:
    n: 1..5000
    p: 1..n
  rules:
    - permutation(p)
