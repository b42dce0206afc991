input:
  lines:
    - board[3]: row
  values:
    row: {chars: "XO.", length: 3}
