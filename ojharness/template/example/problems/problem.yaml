# yaml-language-server: $schema=../problem.schema.json
format: 1
name: Best stretch
limits: {time: 1s, memory: 256MiB}
checker: tokens
input:
  cases: {count: 1..20}
  lines:
    - n
    - a[n]
  values:
    n: 1..100
    a: -1000..1000
output:
  lines:
    - best
  values:
    best: -1000..100000
tests:
  small: {files: 3, args: {size: 3}}
  random: {files: 3}
  negative: {files: 1, cases: 1, args: {a: -1000..-1}}
  large: {files: 1, args: {n: max}}
