"""The exponent that `stress --slowest` gives, against the truth"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.tools import Figure, judge

SPEC = "input:\n  lines:\n  - n\n  - a[n]\n  values: {{n: 1..{most}, a: 1..1e9}}\n"
C = (
    "#include <stdio.h>\nint n, a[200000];\nint main(void) {{\nunsigned s = 0;\n"
    'scanf("%d", &n);\nfor (int i = 0; i < n; i++) scanf("%d", a + i);\n'
    '{loops} s = s * 31 + a[i0];\nprintf("%u\\n", s);\n}}\n'
)
PYTHON = "input()\na = list(map(int, input().split()))\nprint(sum(i0 {loops}))\n"


def figures() -> Iterator[Figure]:
    for power, name, most in ((1, "linear", "2e5"), (2, "quadratic", "2e4"), (3, "cubic", "500")):
        Path("p.yaml").write_text(SPEC.format(most=most))
        loops = " ".join(f"for (int i{at} = 0; i{at} < n; i{at}++)" for at in range(power))
        Path("a.c").write_text(C.format(loops=loops))
        Path("a.py").write_text(PYTHON.format(loops=" ".join(f"for i{at} in a" for at in range(power))))
        for source, language in (("a.c", "C"), ("a.py", "Python")):
            slowest = judge("stress", "p.yaml", source, "--slowest", "--time", 3, "--seed", 1)["slowest"]
            yield Figure(
                f"a {name} program in {language}",
                slowest["exponent"],
                "",
                least=power - 0.3,
                most=power + 0.3,
            )
