input:
  cases: {count: 1..20, until: 0 0}
  lines:
    - r c
    - grid[r]: row
  values:
    r c: 1..50
    row: {chars: ".#", length: c}
