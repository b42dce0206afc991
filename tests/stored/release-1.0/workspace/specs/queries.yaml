input:
  lines:
    - n q
    - a[n]
    - queries[q]:
        set: i x
        sum: l r
        say: words
  values: {n q: 1..1000, a x: 0..1e9, i l: 1..n, r: l..n, words: {text: a-z, length: 1..20}}
