# yaml-language-server: $schema=../problem.schema.json
format: 1
name: First broken version
limits: {time: 1s, memory: 256MiB}
interactor: interactor.py
input:            # The secret, which only the interactor reads.
  lines:
    - n broken
  values:
    n: 1..1000
    broken: 1..n
tests:
  bounds: {generate: [default n=min, default n=max broken=min, default n=max broken=max]}
  random: {files: 5, args: {n: 500..999}}
