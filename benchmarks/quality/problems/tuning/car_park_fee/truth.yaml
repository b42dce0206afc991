input:
  lines:
    - h1:m1 h2:m2
    - r c
  values:
    h1 h2: {integer: 0..23, digits: 2}
    m1 m2: {integer: 0..59, digits: 2}
    r: 1..100
    c: r..2000
