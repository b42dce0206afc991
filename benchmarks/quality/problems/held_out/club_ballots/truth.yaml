input:
  cases: {count: 1..50, until: 0}
  lines:
    - n
    - ballots[n]: name
  values:
    n: 1..100
    name: {chars: a-z, length: 1..10}
