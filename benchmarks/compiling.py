"""`judge run` just after an edit, against a bare compilation"""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tools import JUDGE, Figure, additions, await_precompiled, call, race

PROGRAM = """#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> numbers(2);
    for (auto &number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), numbers.end(), 0LL) << endl;
}
"""


def figures() -> Iterator[Figure]:
    additions("sums", 3)
    edits = itertools.count()

    def edit_and_run() -> None:
        Path("sum.cpp").write_text(f"{PROGRAM}int edit = {next(edits)};\n")
        assert "AC" in call(*JUDGE, "run", "sums", "sum.cpp")

    runners = {"judge": edit_and_run, "g++": lambda: call("g++", "-O2", "-o", "sum", "sum.cpp")}
    for mib, what, most in (("0", "with nothing precompiled", float("inf")), ("", "after an edit", 0.6)):
        os.environ["JUDGE_PRECOMPILED_MIB"] = mib
        edit_and_run()
        await_precompiled()
        taken = race(7, runners)
        detail = f"{taken['judge']:.2f} s and {taken['g++']:.2f} s"
        yield Figure(what, taken["judge"] / taken["g++"], "times g++ -O2", detail, most=most)
