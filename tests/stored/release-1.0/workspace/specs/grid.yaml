input:
  lines:
    - h w
    - grid[h]: row
    - heights[h]: height[w]
  values: {h w: 1..50, row: {chars: ".#", length: w}, height: 0..1e6}
