input:
  lines:
    - n
    - a[n]
  values:
    n: 3..1000
    a: 1..2e9
  rules:
    - distinct(a)
