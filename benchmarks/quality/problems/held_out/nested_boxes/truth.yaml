input:
  lines:
    - s
  values:
    s: {chars: "()", length: 2..120}
  rules:
    - balanced(s)
