input:
  lines:
    - x1 y1 x2 y2
    - x3 y3 x4 y4
  values:
    x1 y1 x2 y2 x3 y3 x4 y4: -1e9..1e9
  rules:
    - x1 != x2 or y1 != y2
    - x3 != x4 or y3 != y4
