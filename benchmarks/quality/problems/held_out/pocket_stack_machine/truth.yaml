input:
  lines:
    - n
    - program[n]:
        PUSH: x
        POP: ""
        DUP: ""
        SWAP: ""
        ADD: ""
        DIV: ""
  values:
    n: 1..50
    x: -1e9..1e9
