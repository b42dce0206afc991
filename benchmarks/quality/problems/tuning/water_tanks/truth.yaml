input:
  lines:
    - n q
    - a[n]
    - commands[q]:
        1: i x
        2: x
  values:
    n q: 1..1e5
    a x: 0..1e9
    i: 1..n
