input:
  lines:
    - n k
    - s
  values:
    n: 1..1000
    k: 1..1e15
    s: {chars: FLR, length: n}
