import contextlib
import itertools
import subprocess
import sys
from random import Random

import pytest

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import InputError, compile_input, describe, read, require_legal, write
from ojharness.contract.analysis.coverage import unreached_bounds
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.shapes.generator import generate_shaped
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.io.standalone.source import validator_source
from ojharness.contract.subtasks.narrow import narrow
from ojharness.errors import UsageError

TREE = """{lines: [n, 'a[n]', 'edges[n-1]': u v w], values: {n: 2..300, a w: 1..1e9, u v: 1..n},
    rules: ['tree(edges, n)']}"""
GRAPH = """{lines: [n m, 'edges[m]': u v], values: {n: 2..300, m: 1..600, u v: 1..n},
    rules: ['connected(edges, n)', simple(edges)]}"""
DAG = "{lines: [n m, 'edges[m]': u v], values: {n m: 2..300, u v: 1..n}, rules: [acyclic(edges)]}"
PARENTS = "{lines: [n, 'p[n-1]'], values: {n: 2..300, p: 1..n}, rules: [parents(p)]}"
QUERIES = "{lines: [n q, 'ops[q]': {1: i x, 2: l r}], values: {n q: 1..300, x: 0..9, i l: 1..n, r: l..n}}"
WORD = "{lines: [n k, s], values: {n: 1..300, k: 1..n, s: {chars: a-z, length: n}}}"
NAME = "{lines: [s d x], values: {s: {pattern: '[A-Z][a-z]*'}, d: L | R | U, x: 0.00..9.00}}"
CASES = "{cases: {count: 1..50, total: {n: 300}}, lines: [n, 'p[n]'], values: {n: 1..300, p: 1..n}}"
HEADED = "{header: [t], cases: {count: t}, lines: [n], values: {t: 1..50, n: 1..300}}"


def node(text):
    return parse_yaml(text.encode(), "spec.yaml")


def narrowed(base, own):
    [(name, body)] = node(f"small: {{{own}}}").pairs()
    return narrow(node(base), name, body.fields())


def is_legal(contract, data):
    try:
        require_legal(contract, data, strict=True)
    except InputError:
        return False
    return True


@pytest.mark.parametrize(
    ("base", "own", "largest"),
    [
        (TREE, "rules: [v == u + 1]", 300),
        (TREE, "rules: [u == 1]", 300),
        (TREE, "rules: [u == 1 or v == 1]", 300),
        (TREE, "rules: [u == v // 2]", 300),
        (TREE, "rules: [u == index(edges)]", 300),
        (TREE, "rules: ['abs(u - v) <= 3', w <= u]", 300),
        (TREE, "rules: [n < 100, sorted(a), u < v]", 99),
        (TREE, "rules: [max(a) == min(a), max(w) == min(w)]", 300),
        (TREE, "values: {n: 2..9, a: 1 | 1e9, w: 1}", 9),
        (GRAPH, "rules: ['tree(edges, n)', m <= 20]", 21),
        (GRAPH, "rules: [m == n - 1, v == u + 1]", 300),
        (GRAPH, "values: {m: 1..100}", 101),
        (GRAPH, "rules: [u % 2 != v % 2, n * m <= 1000]", 32),
        (GRAPH, "rules: ['m == n * (n - 1) // 2']", 35),
        (DAG, "rules: [u < v]", 300),
        (PARENTS, "rules: [p == index(p)]", 300),
        (PARENTS, "values: {p: 1}", 300),
        (QUERIES, "rules: [type == 2, l == r]", 300),
        (QUERIES, "values: {type: 1, n: 1..5}", 5),
        (WORD, "values: {s: {chars: ab}, k: 1..2}", 300),
        (WORD, "values: {s: {pattern: a*b*}}, rules: [k == n]", 300),
        (CASES, "cases: {count: 1..5, total: {n: 40}}, rules: [permutation(p)]", 40),
        (HEADED, "values: {t: 1..3, n: 7..8}", 8),
    ],
)
def test_a_group_is_drawn_at_its_full_size_and_shrinks_within_itself(base, own, largest):
    contract, whole = narrowed(base, own), compile_input(node(base))
    pins = {"n": str(largest) if "n * m" in own else "max"}
    files = [generate(contract, Random(seed), pins=pins, cases=1) for seed in range(2)]
    if base in (TREE, PARENTS):
        files.append(generate_shaped(contract, Random(0), Recipe(), pins=pins | {"shape": "path"}))
    assert {cases[0]["n"] for cases in files} == {largest}
    files.append(shrink(contract, generate(contract, Random(0), size=12), lambda data: True).cases)
    for data in (write(contract, cases) for cases in files):
        assert is_legal(contract, data) and is_legal(whole, data)


@pytest.mark.parametrize(
    ("base", "own", "named"),
    [
        (TREE, "values: {n: 2..301}", ["small (n: 2..301)", "contract (n: 2..300)"]),
        (TREE, "values: {n: 400..500}", ["small (n: 400..500)", "contract (n: 2..300)"]),
        (TREE, "rules: [n > 300]", ["small (n > 300)", "n: 2..300"]),
        (TREE, "rules: [u < v, v < u]", ["u < v and v < u"]),
        (TREE, "rules: ['sum(a) < 2']", ["small (sum(a) < 2)", "a: 1..1e9"]),
        (GRAPH, "values: {n: 50..60, m: 1..10}", ["n: 50..60", "connected(edges, n) with m: 1..10"]),
        (QUERIES, "rules: [type == 3]", ["small (type == 3)", "1 | 2"]),
        (WORD, "values: {s: {chars: A}}", ["{chars: A}", '"a-z"']),
        (WORD, "values: {n: 1..5, k: 6..9}", ["k: 6..9", "k: 1..n"]),
        (NAME, "values: {d: L | D}", ["d: L | D", "L | R | U"]),
        (NAME, "values: {x: 0..9.5}", ["x: 0..9.5", "0.00..9.00"]),
        (CASES, "cases: {total: {n: 301}}", ["n up to 301", "up to 300"]),
        (CASES, "cases: {count: 1..51}", ["1..51 cases", "1..50"]),
        (TREE, "values: {N: 2..3}", ["no value 'N'"]),
        (TREE, "rules: [m < 3]", ["undeclared name 'm'", "in the group small"]),
    ],
)
def test_a_contradiction_names_both_sides(base, own, named):
    with pytest.raises(UsageError, match=r"^spec.yaml:\d+:\d+: ") as caught:
        narrowed(base, own)
    assert [words for words in named if words not in str(caught.value)] == []


def test_a_domain_inherits_what_the_group_does_not_say_also_in_an_exported_validator(tmp_path):
    contract = narrowed(NAME, "values: {s: {length: 2..3, chars: ABab}, d: R, x: 1..2}")
    (tmp_path / "v.py").write_text(validator_source(contract, None))
    for text in ("Ab R 1.50", "A R 1.50", "ab R 1.50", "Ac R 1.50", "Ab L 1.50", "Ab R 1.5", "Ab R 2.01"):
        data, is_right = f"{text}\n".encode(), text == "Ab R 1.50"
        code = subprocess.run(
            [sys.executable, "-S", tmp_path / "v.py"], input=data, capture_output=True
        ).returncode
        assert (is_legal(contract, data), code == 42) == (is_right, is_right), text
    assert is_legal(contract, write(contract, generate(contract, Random(1))))


def test_a_rule_on_a_permutation_does_not_move_its_first_value():
    base = "{lines: [n, 'p[n]'], values: {n: 1..3, p: 1..9}, rules: [permutation(p)]}"
    assert not is_legal(narrowed(base, "values: {p: 2..9}"), b"2\n2 3\n")


def test_bounds_from_rules_read_well_and_can_be_reached():
    contract = narrowed(TREE, "rules: [n <= 3, v == u + 1], values: {a w: 1}")
    assert {"  n: 2..3", "  u: 1..n - 1"} <= set(describe(contract))
    files = [read(contract, data, strict=True) for data in (b"2\n1 1\n1 2 1\n", b"3\n1 1 1\n1 2 1\n2 3 1\n")]
    assert unreached_bounds(contract, files) == []


def test_a_total_that_cannot_bind_is_no_bound():
    assert narrowed(CASES, "values: {n: 1..5}").frame.totals == ()
    assert narrowed(CASES, "values: {n: 1..6}").frame.totals


def test_bounds_from_rules_admit_exactly_what_the_rules_admit():
    rng, base = Random(5), "{lines: [x y, z], values: {x: -2..3, y: 1..4, z: x-1..3}, rules: [%s]}"
    inputs = [b"%d %d\n%d\n" % one for one in itertools.product(range(-2, 4), range(1, 5), range(-3, 4))]

    def term(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice(["x", "y", "z", "x", "y", "z", "1", "2", "3"])
        form = rng.choice(
            ["({} + {})", "({} - {})", "({} * {})", "({} // y)", "({} // 2)", "abs({})", "max({}, {})"]
        )
        return form.format(term(depth - 1), term(depth - 1))

    refusals = 0
    for _ in range(60):
        rules = [f"'{term(2)} {rng.choice(['<', '<=', '==', '>=', '>'])} {term(1)}'" for _ in range(2)]
        try:
            plain = compile_input(node(base % ", ".join(rules)))
        except UsageError:
            continue  # A rule on no name.
        admitted = []
        with contextlib.suppress(UsageError):
            contract = narrowed(base % rules[0], f"rules: [{rules[1]}]")
            admitted = [data for data in inputs if is_legal(contract, data)]
        refusals += not admitted
        assert admitted == [data for data in inputs if is_legal(plain, data)], rules
    assert 2 < refusals < 40
