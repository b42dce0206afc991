reference: positive.py
input: {lines: [x], values: {x: -3..3}}
