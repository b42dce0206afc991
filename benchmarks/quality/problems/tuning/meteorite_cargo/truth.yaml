input:
  lines:
    - n cap
    - rocks[n]: w v
  values:
    n: 1..100
    cap: 1..1e9
    w: 1..cap
    v: 1..100
