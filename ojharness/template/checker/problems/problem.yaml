# yaml-language-server: $schema=../problem.schema.json
format: 1
name: Two factors
limits: {time: 1s, memory: 256MiB}
checker: check.py:check
input:
  lines:
    - n
  values:
    n: 2..1e9
tests:
  bounds: {generate: [default n=min, default n=max]}
  squares: {generate: [default n=4, default n=49, default n=999002449]}
  primes: {generate: [default n=97, default n=999999937]}
  random: {files: 3, args: {n: 100..1e8}}
