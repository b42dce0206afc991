format: 1
name: Busiest town
source: a stored example
limits: {time: 2s, memory: 128MiB, output: 1MiB}
checker: {mode: lines, ignore_case: true}
input:
  cases: {count: 1..3, total: {n: 20}}
  lines:
    - n name
    - edges[n-1]: u v
  values:
    n: 2..9
    name: {chars: a-z, length: 1..4}
    u v: 1..n
  rules:
    - tree(edges, n)
output:
  cases: {label: "Case #k:"}
  lines: [most]
  values: {most: 1..8}
tests:
  drawn: {files: 3, points: 40}
  stars: {generator: star, files: 1, cases: 2, args: {n: 5}, points: 60, score: sum, needs: drawn}
