input:
  lines:
    - n m
    - notes[m]: a b
  values:
    n: 2..2000
    m: 0..5000
    a b: 1..n
  rules:
    - a != b
    - acyclic(notes)
