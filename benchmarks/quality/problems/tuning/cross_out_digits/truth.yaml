input:
  lines:
    - x
    - k
  values:
    x: {pattern: "[1-9][0-9]{1,999}"}
    k: 1..len(x)-1
