import pytest

from ojharness.suites.mutants.c_mutation import mutate
from tests.support import judge, needs, write

SOURCE = """\
#include <vector>
#define MOD 1000000007
using ll = long long;
int never(int x) { return never(x - 1); }
int main() {
    std::ios::sync_with_stdio(false);
    std::vector<std::vector<int>> a(5);
    ll s = 1LL << 3;
    std::cin >> s;
    while (s < 9 && !a.empty()) s = std::max(s, s * s % MOD);
}
"""


def test_each_mutant_changes_one_line_and_leaves_brackets_and_streams_alone():
    changed = set()
    for mutant in mutate(SOURCE):
        [line] = [
            new for new, old in zip(mutant.splitlines(), SOURCE.splitlines(), strict=True) if new != old
        ]
        changed.add(line.strip())
    assert changed >= {
        "#define MOD 100000000",
        "using ll = int;",
        "int s = 1LL << 3;",
        "ll s = 1 << 3;",
        "ll s = 1LL >> 3;",
        "while (s <= 9 && !a.empty()) s = std::max(s, s * s % MOD);",
        "while (s < 9) s = std::max(s, s * s % MOD);",
        "while (s < 9 && a.empty()) s = std::max(s, s * s % MOD);",
        "while (s < 9 && !a.empty()) s = std::min(s, s * s % MOD);",
        "while (s < 9 && !a.empty()) s = std::max(s, s * s);",
        "while (s < 9 && !a.empty()) ;",
    }
    assert not [line for line in changed if "never" in line or "sync" in line or "cin" in line]
    assert {line[-5:] for line in changed if "vector" in line} == {"a(4);", "a(6);"}


@pytest.mark.usefixtures("here")
def test_a_suite_of_small_numbers_misses_an_overflow():
    needs("c")
    reference = '#include <stdio.h>\nint main() {\nint x; scanf("%d", &x);\n'
    reference += 'printf("%lld\\n", (long long) x * x);\n}\n'
    spec = "input: {lines: [x], values: {x: 1..1e9}}\n"
    write({"p/problem.yaml": spec, "p/reference.c": reference, "p/tests/1.in": "3\n", "p/tests/1.ans": "9\n"})
    outcome = judge("verify", "p", "--mutants", "--json")
    mutants = outcome.json["problems"][0]["mutants"]
    assert (outcome.code, mutants["killed"], mutants["missed"]) == (1, mutants["total"] - 1, 1)
    assert "(int) x * x" in mutants["holes"][0]["diff"]
    assert 46341 <= int(mutants["holes"][0]["counterexample"]["input"]) <= 65536
