input:
  lines:
    - n
    - points[n]: x y
  values:
    n: 3..100
    x y: -1e9..1e9
  rules:
    - convex_ccw(points)
