input:
  lines:
    - n q
    - a[n]
    - queries[q]:
        0: p x
        1: l r
  values:
    n q: 1..2e5
    a x: -1e9..1e9
    p l: 0..n-1
    r: l+1..n
