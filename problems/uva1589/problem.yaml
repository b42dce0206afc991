# yaml-language-server: $schema=../problem.schema.json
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
tests:
  faults: {}
  small: {generator: random, files: 1, cases: 10, args: {size: 0.2}}
  small-mates: {generator: checkmate, files: 1, args: {size: 0}}
  random: {generator: random, files: 2}
  mates: {generator: checkmate, files: 3}
  escapes: {generator: escape, files: 2}
  lone-guards: {generator: lone_guard, files: 3}
  blocked: {generator: blocked, files: 3}
  captures: {generator: capture, files: 3}
  lookalikes: {generator: lookalike, files: 2}
  crowded: {generator: crowded, files: 2}
  leftovers: {generator: leftovers, files: 1}
  sweep: {generator: sweep}
  facing: {generator: facing, files: 1, advisory: true}
