input:
  lines:
    - x1 y1 r1
    - x2 y2 r2
  values:
    x1 y1 x2 y2: -1e8..1e8
    r1 r2: 1..1e8
