input:
  lines:
    - n k
    - a[n]
    - b[k]
    - p[n]
  values: {n: 1..2000, k: 1..n, a: -1e18..1e18, b: 0..1e9, p: 1..n}
  rules: [sorted(b), distinct(b), permutation(p)]
