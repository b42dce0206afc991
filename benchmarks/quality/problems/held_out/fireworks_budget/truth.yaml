input:
  lines:
    - n b
    - kinds[n]: p j s
  values:
    n: 1..30
    b: 0..2000
    p: 1..2000
    j: 1..1e9
    s: 1..100
