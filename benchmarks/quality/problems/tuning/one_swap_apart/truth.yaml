input:
  lines:
    - s
    - t
  values:
    s: {chars: a-z, length: 2..100}
    t: {chars: a-z, length: len(s)}
