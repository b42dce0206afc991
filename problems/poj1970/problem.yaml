format: 1
name: The Game
source: POJ 1970
limits: {time: 1s, memory: 30000KiB, output: 8MiB}
checker: tokens
input:
  cases: {count: 1..11}
  lines:
    - board[19]: stone[19]
  values:
    stone: 0..2
  check: rules.py:at_most_one_five
output:
  lines:
    - winner
    - if winner != 0: row col
  values:
    winner: 0..2
    row col: 1..19
