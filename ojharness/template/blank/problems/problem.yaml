# yaml-language-server: $schema=../problem.schema.json
format: 1
name: Untitled
limits: {time: 1s, memory: 256MiB}
checker: tokens
input:
  lines:          # One item for each line, such as `n m`, `a[n]` or `edges[m]: u v`.
    - n
  values:
    n: 1..1000
tests:
  random: {files: 1, args: {n: 3..999}}
  smallest: {files: 1, args: {n: min}}
  largest: {files: 1, args: {n: max}}
