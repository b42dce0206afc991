input:
  lines:
    - n
    - w[n]
  values:
    n: 1..100
    w: 1..20000
  rules:
    - sum(w) <= 20000
