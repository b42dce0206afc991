# yaml-language-server: $schema=../problem.schema.json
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
tests:
  faults: {}
  lone-fives: {generator: win, files: 1, args: {size: 0}}
  wins: {generator: win, files: 2}
  random: {generator: random, files: 2}
  games: {generator: game, files: 2}
  fours: {generator: fours, files: 1}
  overlines: {generator: overlines, files: 2}
  gaps: {generator: gaps, files: 1}
  wraps: {generator: wraps, files: 3}
  crossings: {generator: crossings, files: 3}
  decoys: {generator: decoys, files: 3}
  leftovers: {generator: leftovers, files: 2, cases: 10}
  full: {generator: full, files: 2}
  sweep: {generator: sweep}
