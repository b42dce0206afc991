input:
  lines:
    - r c
    - grid[r]: row
    - commands
  values:
    r c: 1..30
    row: {chars: ".*#S", length: c}
    commands: {chars: UDLR, length: 1..1000}
  rules:
    - count(grid, "S") == 1
