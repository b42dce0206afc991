input:
  lines:
    - n
    - commands[n]:
        type: w
        erase: k
        undo: ""
        redo: ""
  values:
    n: 1..200
    w: {chars: a-z, length: 1..10}
    k: 1..100
