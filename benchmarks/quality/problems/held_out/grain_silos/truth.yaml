input:
  lines:
    - n q
    - a[n]
    - ops[q]:
        1: l r x
        2: l r x
        3: l r
  values:
    n q: 1..1000
    a x: 0..1e9
    l: 1..n
    r: l..n
