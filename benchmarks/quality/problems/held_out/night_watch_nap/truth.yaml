input:
  lines:
    - n
    - times[n]: h:m half
  values:
    n: 1..100
    h: 1..12
    m: {integer: 0..59, digits: 2}
    half: AM | PM
