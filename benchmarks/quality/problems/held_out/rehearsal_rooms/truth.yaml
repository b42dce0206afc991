input:
  lines:
    - n
    - rehearsals[n]: s e
  values:
    n: 1..1000
    s: 0..1e9-1
    e: s+1..1e9
