format: 1
name: Xiangqi
source: UVa 1589
limits: {time: 1s, memory: 64MiB, output: 8MiB}
checker: tokens
input:
  cases: {count: 1..40, until: 0 0 0, blank_line: after}
  lines:
    - n black_row black_col
    - pieces[n]: kind row col
  values:
    n: 2..7
    black_row: 1..3
    black_col: 4..6
    kind: G | R | H | C
    row: 1..10
    col: 1..9
  rules:
    - distinct(row, col)
  check: rules.py:legal_check
output:
  lines:
    - mate
  values:
    mate: YES | NO
