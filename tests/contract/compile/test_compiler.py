import pytest

from ojharness.contract import describe, read
from ojharness.errors import UsageError
from tests.contract.specs import FORMATS, contract_of, output_of

ARRAY = "lines:\n- n\n- a[n]\nvalues:\n  n: 1..9\n  a: 0..9\n"
EDGES = "lines:\n- n\n- edges[n]: u v\nvalues: {n u v: 1..9}\n"


def bounded_by(text):
    return f"lines: [n x]\nvalues:\n  n: 1..9\n  x: {text}"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("line: [n]", "1:1: unknown key 'line'; did you mean 'lines'?"),
        ("lines: [size]\nvalues: {sise: 1..2}", "1:9: undeclared name 'size'; did you mean 'sise'?"),
        (ARRAY + "  b: 1..2", "7:3: 'b' is declared, but no line reads it"),
        (ARRAY + "  b n: 1..2", "'n' is declared twice"),
        ("lines: [x n]\nvalues: {x: 1..n, n: 1..9}", "'n' is used before it is read"),
        ("lines: [n n]\nvalues: {n: 1..9}", "'n' is already taken"),
        (
            "lines:\n- n\n- if n > 1: k\n- a[k]\nvalues: {n k a: 1..9}",
            "outside the row or `if` that reads it",
        ),
        ("lines:\n- n\n- if n > 1: k\n- if n > 2: k\nvalues: {n k: 1..9}", "already taken under `if n > 1`"),
        ("lines:\n- n\n- if n = 1: k\nvalues: {n k: 1..9}", "write == to compare"),
        ("lines:\n- s\n- if s == YSE: k\nvalues: {s: YES | NO, k: 1..9}", "did you mean 'YES'?"),
        ("lines:\n- n\n- a[n][n]\nvalues: {n a: 1..9}", "a grid is written"),
        ("lines:\n- n\n- a[n]:\nvalues: {n: 1..9}", "nothing follows 'a[n]:'"),
        ("lines:\n- q\n- qs[q]:\n    1: type\nvalues: {q type: 1..9}", "holds the tag"),
        ("lines: [s n]\nvalues: {s: {text: a-z, length: 1..9}, n: 1..9}", "last value of its line"),
        (bounded_by("9..1"), "4:6: the range 9..1 is empty"),
        (bounded_by("10..n"), "is empty"),
        (bounded_by("0.5..0.25"), "is empty"),
        (bounded_by("1...9"), "expected a range"),
        (bounded_by("1..9**9**9"), "beyond the limit"),
        (bounded_by("1..1e999*1e999"), "beyond the limit"),
        (bounded_by("1.." + "1+" * 200 + "1"), "longer than the limit"),
        (bounded_by("1.." + "-" * 30 + "1"), "nested deeper than the limit"),
        (bounded_by("1..n/2"), "write // to divide"),
        (bounded_by("1..10^9"), "write ** for a power"),
        (bounded_by("1..1//0"), "a division by zero"),
        (bounded_by("1..__import__('os')"), "unknown function"),
        (bounded_by("1..n.real"), "not allowed"),
        (bounded_by("1..0x10"), "not allowed"),
        (bounded_by("1..True"), "not allowed"),
        (bounded_by("1..index(n)"), "only inside the list"),
        (bounded_by("A | A"), "listed twice"),
        (bounded_by("-1 | 1..n"), "a choice cannot be a range"),
        (bounded_by("{chars: z-a, length: 1}"), "is empty"),
        (bounded_by("{chars: a b, length: 1}"), "write `text`"),
        (bounded_by("{chars: a-z}"), "chars and length"),
        (bounded_by("\n    chars: #.\n    length: 1"), "starts a YAML comment"),
        (ARRAY + "rules: [distict(a)]", "did you mean 'distinct'?"),
        (ARRAY + "rules: [distinct(b)]", "undeclared name 'b'"),
        (ARRAY + "rules: [distinct(n)]", "for single values write x != y"),
        (ARRAY + "rules: [n + 1]", "is an integer, not a condition"),
        (ARRAY + "rules:\n- tree(a, n)", "needs a list of rows with two nodes"),
        (EDGES + "rules: [tree(edges)]", "write tree(edges, n)"),
        (EDGES + "rules: [distinct(u, v)]", "quote a rule that has a comma"),
        (EDGES + "rules:\n- tree(edges, m)", "undeclared name 'm'"),
        (ARRAY + "cases: {blank_line: after}", "needs `count`, `until` or both"),
        (ARRAY + "cases: {count: 5..9, total: {n: 4}}", "no file can keep the total"),
        (ARRAY + "cases: {count: 1..9, total: {a: 4}}", "a is a list, not an integer"),
        (ARRAY + "cases:\n  count: 1..9\n  label: Case #k:", '" #" starts a YAML comment'),
        ("lines:\n- Case #k: x\nvalues: {x: 1..9}", '" #" starts a YAML comment'),
        ("cases: {count: 1..9}", "`cases` needs `lines`"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_spec_is_named(spec, message):
    with pytest.raises(UsageError, match=r"^spec.yaml:\d+:\d+: ") as caught:
        contract_of(spec)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2e5", 200_000),
        ("1.5e18+1", 1_500_000_000_000_000_001),
        ("2**63-1", 2**63 - 1),
        ("n*(n-1)//2", 21),
        ("min(5, n, 6) + max(-n, abs(-2))", 7),
        ("-n % 4", 1),
    ],
)
def test_expressions_are_exact(text, value):
    assert read(contract_of(bounded_by(text)), b"7 %d\n" % value, strict=True) == [{"n": 7, "x": value}]


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("a+b", (False, 1, 1, 0)),
        ("boards", (True, 1, 11, 0)),
        ("pieces", (True, 1, 40, 7)),
        ("pairs until EOF", (True, 1, None, 0)),
        ("weighted graph", (False, 1, 1, 200_000)),
        ("character grid", (False, 1, 1, 1000)),
    ],
)
def test_the_facts_of_a_contract(name, facts):
    contract = contract_of(name)
    assert (contract.multi_case, contract.min_cases, contract.max_cases, contract.largest_size) == facts


def test_a_spec_may_leave_out_the_layout():
    assert not contract_of("{}").has_layout
    assert describe(contract_of("{}")) == []


def test_an_output_sees_its_input_and_may_reuse_its_names():
    assert output_of("lines:\n- b[n]\n- n\nvalues: {b n: 0..9}", "array").has_layout
    with pytest.raises(UsageError, match="undeclared name 'n'"):
        output_of("lines:\n- b[n]\nvalues: {b: 0..9}")


def test_describe():
    assert describe(contract_of(FORMATS["queries"][0] + "rules: [sorted(a)]")) == [
        "Cases:",
        "  one in each file",
        "Lines:",
        "  n q",
        "  a[n]",
        "  queries[q], each one of:",
        "    1 i x",
        "    2 l r",
        "Values:",
        "  n q: 1..2e5",
        "  a x: 0..1e9",
        "  i l: 1..n",
        "  r: l..n",
        "Rules:",
        "  sorted(a)",
    ]
