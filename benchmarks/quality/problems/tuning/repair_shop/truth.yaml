input:
  lines:
    - n
    - jobs[n]: t d
  values:
    n: 1..1000
    t: 1..1e9
    d: t..1e9
