input:
  cases: {count: 1..1000, total: {n: 5000}}
  lines:
    - n
    - a
    - b
  values:
    n: 1..5000
    a b: {chars: "01", length: n}
