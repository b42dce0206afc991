input:
  lines:
    - h w
    - grid[h]: row
  values:
    h w: 1..50
    row: {chars: ".#SG", length: w}
  rules:
    - h*w >= 2
    - count(grid, "S") == 1
    - count(grid, "G") == 1
