"""Planted faults that only large inputs show. No generator is written."""

from collections import Counter
from pathlib import Path

import pytest

from tests.support import judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

ARRAY = "input:\n  lines:\n  - n\n  - a[n]\n  values: {n: 1..6e4, a: 1..1e9}\n"
TREE = "input:\n  lines:\n  - n\n  - e[n-1]: u v\n  values: {n: 1..6e4, u v: 1..n}\n  rules: ['tree(e, n)']\n"
READ = "n = int(input())\na = list(map(int, input().split()))\n"
READ_TREE = (
    "import sys\nn, *ends = map(int, sys.stdin.read().split())\nnear = [[] for _ in range(n + 1)]\n"
    "for u, v in zip(ends[::2], ends[1::2]):\n    near[u].append(v)\n    near[v].append(u)\n"
)
C_READ = (
    "#include <stdio.h>\n#include <string.h>\nint n, a[60001];\n"
    'void read_all(void) { scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", a + i); }\n'
)


@pytest.fixture(autouse=True)
def short_first_look(tune):
    """So that it is a shape, and no lucky draw, that finds each fault."""
    tune(first_look_files=20)


def stress(spec, name, code, *flags, brute=None):
    write({"p.yaml": spec, name: code} | ({"brute.py": brute} if brute else {}))
    against = ("--against", "brute.py") if brute else ()
    return judge(
        "stress", "p.yaml", name, *against, "--seed", 1, "--time", 60, "--shrink-time", 0.6, "--json", *flags
    )


def values_of(outcome):
    return list(map(int, outcome.found["input"].split()[1:]))


def test_a_crash_near_the_largest_size_is_found_past_a_quadratic_brute_force():
    brute = READ + "print(sum(x == y for x in a for y in a))\n"
    code = (
        READ
        + "from collections import Counter\n([0] * 59990)[n]\nprint(sum(c * c for c in Counter(a).values()))"
    )
    outcome = stress(ARRAY, "s.py", code, "--save", "--time-limit", 1, brute=brute)
    assert (outcome.code, outcome.found["verdict"]) == (1, "RTE")
    assert 59990 <= len(values_of(outcome)) <= 60000
    assert outcome.json["largest_answered_bytes"] < outcome.json["largest_bytes"]
    assert "this input has no answer, since brute.py is too slow for it" in outcome.json["notes"]
    assert [Path(path).suffix for path in outcome.json["saved"]] == [".in"]


def test_recursion_on_a_path_is_found_with_no_oracle():
    code = (
        READ_TREE
        + "def size(u, p):\n    return 1 + sum(size(v, u) for v in near[u] if v != p)\nprint(size(1, 0))"
    )
    outcome = stress(TREE, "s.py", code, "--shrink-time", 0.01)
    assert outcome.found["message"] == "exit code 1, after RecursionError"
    assert outcome.json["shape"].endswith("e.shape=path")


def test_quadratic_time_on_a_star():
    code = READ_TREE + "print(sum(w != u for u in range(n + 1) for v in near[u] for w in near[v]))"
    # On a busy machine, reading any large tree can take a quarter of a second.
    outcome = stress(TREE, "s.py", code, "--time-limit", 0.5)
    assert outcome.found["verdict"] == "TLE"
    assert max(Counter(values_of(outcome)).values()) > 1000
    assert outcome.json["shape"].startswith(f"n={outcome.found['input'].split()[0]} e.shape=")
    assert "star" in outcome.json["shape"]


@pytest.mark.parametrize(
    ("goes_on", "shapes"),
    [("a[j] < a[j + 1]", ("increasing", "identity")), ("a[j] == a[j + 1]", ("equal", "max"))],
)
def test_quadratic_time_on_sorted_and_on_equal_values(goes_on, shapes):
    needs("c")
    loops = (
        f"for (int i = 0; i < n; i++) for (int j = i; j + 1 < n && {goes_on}; j++) runs += a[j] % (i + 1);"
    )
    code = C_READ + f'int main(void) {{ long runs = 0; read_all(); {loops} printf("%ld", runs); }}'
    outcome = stress(ARRAY, "s.c", code, "--time-limit", 0.2)
    assert outcome.found["verdict"] == "TLE"
    assert outcome.json["shape"].endswith(shapes)


def test_an_overflow_that_only_the_identity_shows():
    needs("c")
    code = C_READ + (
        "int main(void) { int sum = 0; read_all();"
        'for (int i = 0; i < n; i++) sum += a[i] == i + 1 ? 2u * a[i] : 0; printf("%d", sum); }'
    )
    outcome = stress(
        ARRAY, "s.c", code, brute=READ + "print(sum(2 * x for i, x in enumerate(a, 1) if x == i))"
    )
    assert outcome.found["verdict"] == "WA"
    assert int(outcome.found["expected"]) >= 2**31 > int(outcome.found["got"])


def test_an_overflow_at_the_bounds():
    needs("c")
    spec = ARRAY.replace("1..1e9", "1..35792")  # Only all the values at their bound reach 2**31.
    code = C_READ + 'int main(void) { unsigned s = 0; read_all(); while (n--) s += a[n]; printf("%d", s); }'
    outcome = stress(spec, "s.c", code, brute=READ + "print(sum(a))")
    assert outcome.found["verdict"] == "WA"
    assert int(outcome.found["expected"]) == sum(values_of(outcome)) >= 2**31


def test_a_comparator_that_is_not_strict():
    needs("cpp")
    code = C_READ + (
        "#include <algorithm>\nint main() { read_all(); int *p[60001]; "
        "for (int i = 0; i < n; i++) p[i] = a + i;\n"
        "int **q = new int *[n]; std::copy(p, p + n, q);\n"
        'std::sort(q, q + n, [](int *x, int *y) { return *x <= *y; }); printf("%d", *q[0]); }'
    )
    outcome = stress(ARRAY, "s.cpp", code, brute=READ + "print(min(a))")
    assert outcome.found["verdict"] == "RTE"
    assert len(values_of(outcome)) <= 30
    assert "a comparator uses `<=`" in outcome.found["hint"]


def test_an_array_that_is_cleared_in_full_for_each_case():
    needs("c")
    spec = ARRAY.replace("  lines", "  cases: {count: 1..3e4, total: {n: 6e4}}\n  lines")
    code = C_READ + (
        'char seen[2000000]; int main(void) { int t; for (scanf("%d", &t); t--;) {'
        'memset(seen, t, sizeof seen); read_all(); printf("%d\\n", seen[a[0] % 2000000] != (char) t); } }'
    )
    outcome = stress(spec, "s.c", code, "--time-limit", 0.2)
    assert outcome.found["verdict"] == "TLE"
    assert outcome.json["shape"].startswith("cases=")


def test_shapes_go_on_where_a_check_refuses_every_random_draw():
    write({"rules.py": "def legal(case):\n    return None if case['a'] == [*range(1, 41)] else 'no count'\n"})
    outcome = stress(ARRAY + "  check: rules.py:legal\n", "s.py", "1 / 0", "n=40", "--shrink-time", 0.1)
    assert (outcome.found["verdict"], values_of(outcome)) == ("RTE", [*range(1, 41)])


def test_with_no_oracle_a_program_that_ends_well_is_not_called_right():
    outcome = stress(ARRAY, "s.py", "print(0)", "--files", 40)
    assert outcome.code == 2
    assert "but no output was checked" in outcome.err + outcome.out
    assert "--against" in outcome.err + outcome.out


def test_a_brute_force_that_crashes_on_large_inputs_is_not_called_slow():
    brute = READ + "([0] * 5000)[n]\nprint(n)"
    outcome = stress(ARRAY, "s.py", "print(input())", "--files", 60, brute=brute)
    assert outcome.code == 0
    [note] = outcome.json["notes"]
    assert "brute.py crashes on it: exit code 1, after IndexError" in note


def test_a_validator_shows_how_large_inputs_may_be():
    validator = "import sys\n" + READ + "assert 1 <= n == len(a) <= 3 * 10**4\nsys.exit(42)\n"
    files = {
        "problem.yaml": "name: P\n",
        "input_validators/v.py": validator,
        "submissions/accepted/a.py": "print(input())",
    }
    files |= {f"data/sample/{n}.in": f"{n}\n{' '.join(map(str, range(9, 9 - n, -1)))}\n" for n in (2, 3, 5)}
    files |= {f"data/sample/{n}.ans": f"{n}\n" for n in (2, 3, 5)}
    write(
        {f"p/{name}": text for name, text in files.items()}
        | {"s.py": "n = int(input())\n([0] * 30000)[n]\nprint(n)"}
    )
    outcome = judge(
        "stress", "p", "s.py", "--seed", 1, "--time", 60, "--files", 80, "--shrink-time", 0.5, "--json"
    )
    assert (outcome.found["verdict"], outcome.json["legality"]) == ("RTE", "validator")
    assert len(values_of(outcome)) == 30000


def test_the_slowest_input_defeats_a_hash_table():
    needs("cpp")
    code = C_READ + (
        "#include <unordered_set>\n"
        "int main() { read_all(); std::unordered_set<int> s; for (int i = 0; i < n; i++) s.insert(a[i]);\n"
        'printf("%zu", s.size()); }'
    )
    outcome = stress(ARRAY, "s.cpp", code, "--slowest", "--time-limit", 0.2)
    assert outcome.found["verdict"] == "TLE"
    assert outcome.json["slowest"]["shape"].endswith("a.shape=anti-unordered-map")
    assert outcome.json["slowest"]["input"] == outcome.found["input"]


def test_the_slowest_input_is_reported_where_nothing_fails():
    spec = ARRAY.replace("6e4", "4").replace("1e9", "4")
    code = READ + "if a == [4, 3, 2, 1]:\n    sum(range(3000000))\n"
    outcome = stress(spec, "s.py", code, "--slowest", "--files", 30, "--save")
    slowest = outcome.json["slowest"]
    assert (outcome.code, outcome.found) == (0, None)
    assert slowest["shape"].startswith("n=4")
    assert Path(slowest["file"]).read_text() == slowest["input"] == "4\n4 3 2 1\n"
