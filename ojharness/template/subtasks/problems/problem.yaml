# yaml-language-server: $schema=../problem.schema.json
format: 1
name: Equal pairs
limits: {time: 1s, memory: 256MiB}
checker: tokens
input:
  lines:
    - n
    - a[n]
  values:
    n: 1..1e5
    a: 1..1e9
tests:
  small:
    points: 30
    values: {n: 1..100}
    generate: [default n=min, default n=max a=1..9, default n=max]
  bits:
    points: 20
    values: {a: 1..2}
    generate: [default n=7, default n=max]
  all:
    points: 50
    needs: [small, bits]
    generate: [default n=max a=1..1000, default n=max a=max]
expect:
  partially_accepted/every_pair.py: {score: 30}
  partially_accepted/ones_and_twos.py: {score: 20}
