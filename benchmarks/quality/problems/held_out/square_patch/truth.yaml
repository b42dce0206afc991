input:
  lines:
    - n m
    - grid[n]: row
  values:
    n m: 1..100
    row: {chars: ".#", length: m}
  rules:
    - count(grid, "#") >= 1
