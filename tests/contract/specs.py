"""Input formats of well-known kinds, each with a sample, and helpers to compile them."""

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import compile_input, compile_output


def contract_of(text):
    return compile_input(parse_yaml(FORMATS.get(text, (text,))[0].encode(), "spec.yaml"))


def output_of(text, source=None):
    return compile_output(parse_yaml(text.encode(), "spec.yaml"), source and contract_of(source))


def sample_of(name):
    return FORMATS[name][1].encode()


FORMATS = {
    "a+b": ("lines: [a b]\nvalues: {a b: -1e18..1e18}", "1 -2\n"),
    "pairs until EOF": ("cases: {until: EOF}\nlines: [i j]\nvalues: {i j: 1..999999}", "1 10\n100 200\n"),
    "arrays with a total": (
        """
        cases: {count: 1..1e4, total: {n: 2e5}}
        lines:
          - n
          - a[n]
        values: {n: 1..2e5, a: -1e9..1e9}
        """,
        "2\n3\n5 -1 0\n1\n7\n",
    ),
    "array": ("lines:\n- n\n- a[n]\nvalues: {n: 1..2e5, a: -1e9..1e9}", "3\n5 -1 0\n"),
    "tree": (
        """
        lines:
          - n
          - edges[n-1]: u v
        values: {n: 1..2e5, u v: 1..n}
        rules:
          - tree(edges, n)
        """,
        "4\n1 2\n3 2\n2 4\n",
    ),
    "tree with node values, from 0": (
        """
        lines:
          - n root
          - colour[n]
          - edges[n-1]: u v w
        values: {n: 1..1e5, root u v: 0..n-1, colour: R | B, w: 1..100}
        rules:
          - tree(edges, n)
        """,
        "3 2\nR B B\n0 1 5\n1 2 7\n",
    ),
    "parent array": (
        "lines:\n- n\n- parent[n-1]\nvalues:\n  n: 1..2e5\n  parent: 1..index(parent)",
        "4\n1 1 3\n",
    ),
    "parents in any order": (
        "lines:\n- n\n- p[n-1]\nvalues: {n: 1..2e5, p: 1..n}\nrules: [parents(p)]",
        "4\n4 1 1\n",
    ),
    "weighted graph": (
        """
        lines:
          - n m
          - edges[m]: u v w
        values:
          n: 2..1e5
          m: n-1..min(2e5, n*(n-1)//2)
          u v: 1..n
          w: 1..1e9
        rules:
          - simple(edges)
          - connected(edges, n)
        """,
        "3 3\n1 2 5\n2 3 1\n3 1 9\n",
    ),
    "acyclic graph": (
        """
        lines:
          - n m
          - edges[m]: u v
        values: {n: 2..1000, m: 0..5000, u: 1..n-1, v: u+1..n}
        rules:
          - simple(edges)
        """,
        "3 2\n1 3\n2 3\n",
    ),
    "dependencies": (
        """
        lines:
          - n m
          - edges[m]: u v
        values: {n: 2..1000, m: 0..5000, u v: 1..n}
        rules:
          - acyclic(edges)
        """,
        "3 3\n3 1\n1 2\n3 2\n",
    ),
    "graphs until 0 0": (
        """
        cases: {until: 0 0}
        lines:
          - n m
          - roads[m]: u v
        values: {n: 0..100, m: 0..100, u v: 1..n}
        rules: [u != v]
        """,
        "2 1\n1 2\n5 0\n0 0\n",
    ),
    "character grid": (
        """
        lines:
          - h w
          - grid[h]: row
        values:
          h w: 1..1000
          row: {chars: ".#", length: w}
        """,
        "2 3\n.#.\n##.\n",
    ),
    "matrix": (
        "lines:\n- n m\n- rows[n]: cell[m]\nvalues: {n m: 1..500, cell: 0..1e9}\nrules: [n*m <= 1e5]",
        "2 2\n1 2\n3 4\n",
    ),
    "triangle": (
        "lines:\n- n\n- rows[n]: x[index(rows)]\nvalues: {n: 1..100, x: 0..99}",
        "3\n7\n3 8\n8 1 0\n",
    ),
    "queries": (
        """
        lines:
          - n q
          - a[n]
          - queries[q]:
              1: i x
              2: l r
        values: {n q: 1..2e5, a x: 0..1e9, i l: 1..n, r: l..n}
        """,
        "3 2\n4 5 6\n1 2 9\n2 1 3\n",
    ),
    "commands": (
        """
        lines:
          - q
          - commands[q]:
              push: x
              pop:
              say: word
        values: {q: 1..1e4, x: 1..1e5, word: {chars: a-z, length: 1..10}}
        """,
        "3\npush 4\npop\nsay hi\n",
    ),
    "permutation": (
        "lines:\n- n\n- p[n]\nvalues: {n: 1..2e5, p: 1..n}\nrules: [permutation(p)]",
        "3\n2 3 1\n",
    ),
    "increasing sequence": (
        "lines:\n- n k\n- a[n]\nvalues: {n: 1..1e5, k: 1..n, a: 0..1e9}\nrules: [sorted(a), distinct(a)]",
        "3 2\n1 5 9\n",
    ),
    "points with decimals": (
        """
        lines:
          - n radius
          - points[n]: x y
        values:
          n: 1..1000
          radius: 0.01..10.00
          x y: {decimal: -1000..1000, places: 0..3}
        rules: [distinct(points)]
        """,
        "2 0.50\n1.5 -2\n0.125 3.10\n",
    ),
    "adjacency lists": (
        "lines:\n- n\n- lists[n]: k next[k]\nvalues: {n: 1..100, k: 0..n, next: 1..n}\n"
        "rules: [distinct(next)]",
        "3\n2 2 3\n0\n1 1\n",
    ),
    "nested blocks": (
        """
        lines:
          - teams
          - team[teams]:
              - name size
              - players[size]:
                  - age games
                  - scores[games]
        values:
          teams size: 1..10
          name: {chars: A-Za-z, length: 1..8}
          age: 10..60
          games: 0..5
          scores: 0..100
        rules: [distinct(name)]
        """,
        "2\nRed 2\n20 2\n5 6\n30 0\n\nBlue 1\n11 1\n100\n",
    ),
    "strings with a total length": (
        "cases: {count: 1..100, total: {len(s): 1e5}}\nlines: [s]\nvalues: {s: {chars: (), length: 1..1e5}}",
        "2\n(())\n)(\n",
    ),
    "text until a hash": (
        'cases: {until: "#"}\nlines: [sentence]\nvalues: {sentence: {text: "!-~", length: 0..80}}',
        "To be, or  not 100%s\n\n  # indented\n# no end\n#\n",
    ),
    "scores and names": (
        "lines:\n- n\n- people[n]: score name\n"
        "values: {n: 1..50, score: 0..9, name: {text: a-z, length: 1..20}}",
        "2\n7 ada king\n9 al\n",
    ),
    "blank lines between cases": (
        "cases: {count: 1..20, blank_line: before}\nlines:\n- n\n- xs[n]: x\nvalues: {n: 0..50, x: 1..1e6}",
        "2\n\n2\n5\n6\n\n0\n",
    ),
    "labels and literal words": (
        """
        cases: {until: EOF, label_line: "Case #k:", blank_line: between}
        lines:
          - "'from' a op b = c"
        values: {a b c: 0..99, op: + | - | *}
        """,
        "Case #1:\nfrom 1 + 2 = 3\n\nCase #2:\nfrom 4 * 5 = 6\n",
    ),
    "optional lines": (
        """
        cases: {count: 1..10}
        lines:
          - shape
          - if shape == circle: r
          - if shape == box:
              - r h
        values: {shape: dot | circle | box, r h: 1..100}
        """,
        "3\ndot\nbox\n2 3\ncircle\n4\n",
    ),
    "lists until 0": (
        "cases: {until: 0}\nlines:\n- k a[k]\nvalues: {k: 0..12, a: -5..5}\nrules: [a != 0, sorted(-a)]",
        "2 3 -1\n1 5\n0\n",
    ),
    "pieces": (
        """
        cases: {count: 1..40, until: 0 0 0, blank_line: after}
        lines:
          - n black_row black_col
          - pieces[n]: kind row col
        values: {n: 2..7, black_row: 1..3, black_col: 4..6, kind: G | R | H | C, row: 1..10, col: 1..9}
        rules:
          - distinct(row, col)
        """,
        "2 1 4\nG 10 5\nR 6 4\n\n3 1 5\nH 4 5\nG 10 5\nC 7 5\n\n0 0 0\n",
    ),
    "boards": (
        "cases: {count: 1..11}\nlines:\n- board[19]: stone[19]\nvalues: {stone: 0..2}",
        "1\n" + ("0 1 2 " * 6 + "0\n") * 19,
    ),
    "the rest of a line": (
        "lines:\n- n\n- a[]\n- lists[n]: name b[]\nvalues: {n: 1..50, a b: 0..99, name: A | B}\n"
        "rules:\n- len(a) <= 100\n- 1 <= len(b) <= n",
        "2\n\nA 5 0\nB 7\n",
    ),
    "a list on each line": ("cases: {until: EOF}\nlines:\n- a[]\nvalues: {a: -9..9}", "1 2\n\n-3\n"),
    "values until 0": (
        "cases: {count: 1..9}\nlines:\n- a[until 0] k\nvalues: {a: -5..5, k: 0..9}\nrules: [len(a) < 200]",
        "2\n3 -1 0 0\n0 7\n",
    ),
    "edges until 0 0": (
        "cases: {until: -1 -1}\nlines:\n- edges[until 0 0]: u v\nvalues: {u v: 0..9}\n"
        "rules: [len(edges) <= 50]",
        "1 2\n0 3\n0 0\n0 0\n-1 -1\n",
    ),
    "blocks and commands until a word": (
        """
        lines:
          - blocks[until 0]:
              - k x
              - a[k]
          - commands[until END]:
              push: x
              pop:
          - notes[until '#']: note
        values: {k: 0..5, x a: 0..9, note: {text: "#a", length: 0..5}}
        """,
        "0 1\n\n2 0\n0 0\n0\npush 1\npop\nEND\n# a\n\n#\n",
    ),
    "rows until EOF": (
        "lines:\n- n\n- rows[until EOF]: x y\nvalues: {n: 1..1e5, x y: 1..n}\nrules: [1 <= len(rows) <= 2e5]",
        "3\n1 2\n3 3\n",
    ),
    "a maze": (
        """
        lines:
          - h w
          - grid[h]: row
        values:
          h w: 1..1000
          row: {chars: ".#ST", length: w}
        rules:
          - count(grid, "S") == 1
          - count(grid, "T") == 1
        """,
        "2 3\nS#.\n..T\n",
    ),
    "a board with k mines": (
        """
        lines:
          - h w k
          - grid[h]: cell[w]
        values: {h w: 1..300, k: 0..h*w-1, cell: 0..3}
        rules:
          - count(grid, 3) == k and 1 <= count(grid, 2) <= 4
        """,
        "2 2 1\n0 3\n2 1\n",
    ),
    "names and codes": (
        """
        lines:
          - n code
          - name[n]
        values:
          n: 1..1000
          code: {pattern: '[A-Z]{2}|[0-9]+(-[0-9]+)*'}
          name: {pattern: "[A-Z][a-z]{0,9}"}
        rules: [distinct(name)]
        """,
        "2 10-4\nAl Bob\n",
    ),
    "times and points": (
        """
        lines:
          - year-month-day n
          - times[n]: h:m (x,y)
        values:
          year: 1900..2100
          month: {integer: 1..12, digits: 2}
          day: {integer: 1..31, digits: 2}
          n: 1..1e5
          h: {integer: 0..23, digits: 2}
          m: {integer: 0..59, digits: 2}
          x y: -1e9..1e9
        rules:
          - sorted(h, m)
          - distinct(x, y)
        """,
        "2020-01-31 2\n00:05 (1,-1)\n12:30 (0,7)\n",
    ),
    "a header and queries": (
        """
        header:
          - n q
          - a[n]
        cases: {count: q}
        lines: [l r]
        values: {n q: 1..1e5, a: 1..1e9, l: 1..n, r: l..n}
        """,
        "3 2\n5 6 7\n1 3\n2 2\n",
    ),
    "a header and a closing line": (
        """
        header:
          - n
          - edges[n-1]: u v
        cases: {until: 0, total: {k: 1e5}}
        lines:
          - k a[k]
        values: {n: 1..1e4, u v k a: 1..n}
        rules:
          - tree(edges, n)
          - distinct(a)
        """,
        "2\n1 2\n1 2\n2 2 1\n0\n",
    ),
    "brackets": (
        """
        cases: {count: 1..1e4, total: {n: 2e5}}
        lines: [n, s]
        values: {n: 1..199999, s: {chars: "()[]", length: n}}
        rules: [balanced(s)]
        """,
        "2\n2\n[]\n6\n([])()\n",
    ),
    "a convex polygon": (
        "lines:\n- n\n- points[n]: x y\nvalues: {n: 3..1e5, x y: -1e9..1e9}\nrules: [convex(points)]",
        "4\n0 0\n2 0\n3 2\n0 1\n",
    ),
    "a planted pair": (
        "lines:\n- n t\n- a[n]\nvalues: {n: 2..2e5, t: 0..2e9, a: 0..1e9}\n"
        "rules:\n- t in pair_sums(a)\n- a[1] == 0",
        "3 12\n0 5 7\n",
    ),
    "words within a total": (
        """
        lines:
          - n
          - items[n]: word price
          - most
        values: {n: 1..1e5, word: {chars: a-z, length: 1..50}, price most: 1..1e9}
        rules:
          - sum(len(word)) <= 5e4
          - most == max(price)
        """,
        "2\ntea 3\nrice 8\n8\n",
    ),
    "primes": (
        "lines:\n- n p q\n- a[n]\nvalues: {n: 1..1e5, p q: 1..1e18, a: 10..1e7}\n"
        "rules:\n- prime(p) and prime(q)\n- prime(a)\n- distinct(a)",
        "2 2 1000000007\n13 11\n",
    ),
}
