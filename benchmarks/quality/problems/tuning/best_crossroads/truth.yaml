input:
  lines:
    - h w
    - grid[h]: a[w]
  values:
    h: 1..100
    w: 1..200
    a: -1e9..1e9
