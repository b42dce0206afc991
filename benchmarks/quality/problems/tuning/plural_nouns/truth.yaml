input:
  lines:
    - n
    - words[n]: word
  values:
    n: 1..100
    word: {chars: a-z, length: 1..20}
