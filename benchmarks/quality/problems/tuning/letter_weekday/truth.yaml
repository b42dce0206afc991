input:
  lines:
    - y-m-d
  values:
    y: 1601..2999
    m: {integer: 1..12, digits: 2}
    d: {integer: 1..31, digits: 2}
  check: truth.py:legal
