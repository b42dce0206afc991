input:
  lines:
    - n k
    - x[n]
  values:
    n: 2..5000
    k: 2..n
    x: 0..2e9
  rules:
    - sorted(x)
    - distinct(x)
