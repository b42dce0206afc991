input:
  cases: {count: 1..50, total: {n: 2000}, blank_line: between}
  lines:
    - n mode
    - points[n]: x y
    - if mode == named: name
  values: {n: 1..2000, mode: plain | named, x y: -100..100, name: {chars: a-z, length: 1..8}}
  rules:
    - distinct(x, y)
    - x != y
