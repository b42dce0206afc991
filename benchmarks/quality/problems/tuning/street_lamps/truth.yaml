input:
  lines:
    - n k
    - s
  values:
    n: 1..2e5
    k: 0..n
    s: {chars: "01", length: n}
