"""A small workspace for the tests of the setter's commands."""

from pathlib import Path

from tests.support import SUM, SUM_OF_POSITIVES, SUM_SPEC, write

GENERATORS = """
    def negative(rng, n=3):
        if n < 1:
            raise ValueError("n must be positive")
        return {"a": [rng.randint(-1000, -1) for _ in range(n)]}

    def from_a_set(rng):
        return {"a": [len(word) + rng.randrange(99) for word in {"a", "bb", "ccc", "dddd", "eeeee"}]}
"""


PLAN = "tests:\n  small: {files: 3, args: {size: 5}}\n  minus: {generator: negative, files: 3}\n"


def workspace(plan=PLAN, files=()):
    write({"spec": SUM_SPEC})
    write(
        {
            "problems/sum/problem.yaml": Path("spec").read_text() + plan,
            "solutions/sum/reference.py": SUM,
            "solutions/sum/generators.py": GENERATORS,
            "solutions/sum/wrong_answer/positives.py": SUM_OF_POSITIVES,
            "testcases/sum/sample/01.in": "2\n1 2\n",
            "testcases/sum/sample/01.ans": "3\n",
            **dict(files),
        }
    )
