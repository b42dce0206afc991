input:
  cases: {count: 1..200, until: EOF}
  lines:
    - a b
  values:
    a b: {pattern: '(0|[1-9][0-9]{0,3})(\.(0|[1-9][0-9]{0,3})){0,4}'}
