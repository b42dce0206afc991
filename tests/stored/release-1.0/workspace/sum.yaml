reference: right.py
input:
  lines:
    - n
    - a[n]
  values: {n: 1..20, a: -9..9}
tests:
  small: {points: 60}
  extra: {advisory: true}
  drawn: {files: 1, args: {a: 0..9}, points: 40}
