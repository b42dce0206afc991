input:
  lines:
    - h:m
  values:
    h: {integer: 0..23, digits: 2}
    m: {integer: 0..59, digits: 2}
