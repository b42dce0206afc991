"""Tests that call a Python function, through the commands."""

import json
from pathlib import Path

import pytest

from tests.support import follow, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

TESTS = {"t/1.in": "[4,17,3]", "t/1.out": "17", "t/2.in": "nums = [8, 2]\n", "t/2.out": "8\n"}


def method(body, head="top(self, nums: List[int]) -> int"):
    return f"class Solution:\n    def {head}:\n        {body}\n"


RIGHT, FIRST = method("return max(nums)"), method("return nums[0]")


def run_each(programs, *flags, tests="t"):
    """Each program's result, by its name."""
    write({f"{name}.py": text for name, text in programs.items()})
    outcome = judge("run", tests, *(f"{name}.py" for name in programs), *flags, "--json")
    assert "submissions" in outcome.json, outcome.out
    return {Path(one["path"]).stem: one for one in outcome.json["submissions"]}


def verdicts(results):
    return {name: one["verdict"] for name, one in results.items()}


def one_test(arguments, answer):
    write({"t/1.in": arguments, "t/1.out": answer})


def test_the_manual():
    assert follow("functions.md") == 2


def test_only_the_result_counts():
    write({**TESTS, "t/2.in": b"\xef\xbb\xbf[8,\r\n2]\r\n\r\n", "t/2.out": "8\r\n".encode("utf-16")})
    noisy = "import os, sys\nprint(0)\n" + method(
        "os.write(1, b'1'); print('x' * 3_000_000, file=sys.__stdout__); sys.stdout.close(); return max(nums)"
    )
    programs = {
        "noisy": noisy,
        "heapq": method("return heapq.nlargest(1, Counter(nums))[0]"),
        "guarded": RIGHT + "if __name__ == '__main__':\n    assert not Solution()\n",
        "script": RIGHT.replace("List", "list")
        + "print(Solution().top(eval(open(0).read().split('=')[-1])))\n",
        "printing": method("print(max(nums))"),
    }
    results = run_each(programs, "--output-limit", "1")
    assert verdicts(results) == dict.fromkeys(programs, "AC") | {"printing": "WA"}
    assert "what it prints does not count" in results["printing"]["failure"]["hint"]


def test_unusual_but_right_programs_pass():
    one_test("[3,1,2]", "[[1],[2],[3]]")
    deep = "@cache\ndef down(n): return n and down(n - 1)\n"
    programs = {
        "optional": method("return [[x] for x in sorted(nums)]", "top(self, nums) -> None | list"),
        "lazy": deep + method("return ([x + down(100_000)] for x in sorted(nums))", "top(self, nums)"),
        "sets": method("return {frozenset([x]) for x in nums}", "top(self, nums)"),
        "opens": "def open(x): return [x]\n"
        + method("return [open(x) for x in sorted(nums)]", "top(self, nums)"),
    }
    assert verdicts(run_each(programs)) == dict.fromkeys(programs, "AC")


def test_failures_are_in_the_users_terms():
    write(TESTS)
    programs = {
        "crash": "def top(nums):\n    print('here')\n    return nums[9]\n",
        "syntax": "def top(nums)\n    pass\n",
        "missing": "def biggest(nums):\n    pass\n",
        "arity": "def top(nums, k):\n    pass\n",
        "exits": "def top(nums):\n    print(17)\n    exit(0)\n",
        "dies": "import os\ndef top(nums):\n    os._exit(0)\n",
        "thing": "def top(nums):\n    return object()\n",
        "reads": "def top(nums):\n    return 17\nprint(top(input()))\n",
    }
    results = run_each(programs, "--function", "top")
    failures = {name: one["failure"] for name, one in results.items()}
    assert verdicts(results) == dict.fromkeys(programs, "RTE") | {"syntax": "CE", "thing": "WA"}
    assert (failures["crash"]["location"]["path"], failures["crash"]["location"]["line"]) == ("crash.py", 3)
    assert failures["crash"]["stderr"].startswith(
        'here\nTraceback (most recent call last):\n  File "crash.py", line 3'
    )
    assert "call.py" not in json.dumps(results)
    assert 'File "syntax.py", line 1' in failures["syntax"]["message"]
    assert (
        failures["missing"]["message"] == "the tests call top, which the file does not define; it has biggest"
    )
    assert "the test has 1 argument, and top(nums, k)" in failures["arity"]["message"]
    assert failures["exits"]["message"] == failures["dies"]["message"] == "it exits before top has returned"
    assert "not JSON: it holds an object of type object" in failures["thing"]["message"]
    assert "no input to read" in failures["reads"]["hint"]


def test_a_usual_name_is_not_the_students_function():
    one_test("12\n18\n", "6")
    write({"a.c": "int main() {}"})
    results = run_each(
        {"lazy": "# To do.\nprint(gcd)\n", "own": method("return gcd(a, b)", "gcd(self, a, b)")},
        "--function",
        "gcd",
    )
    assert verdicts(results) == {"lazy": "RTE", "own": "AC"}
    refused = judge("run", "t", "a.c", "--function", "gcd", "--json").first
    assert (refused["verdict"], "Python 3 function gcd" in refused["failure"]["message"]) == ("CE", True)


@pytest.mark.parametrize("language", ["python", "pypy"])
def test_values_that_json_lacks(language):
    needs(language)
    one_test("b = 2, a = [3, 1]", '[[1, 3], [3, 1], {"2": 0.5}, [0, 1], 5000, 1' + "0" * 5000 + "]")
    text = """
        from fractions import Fraction
        class Box:
            @staticmethod
            def open(a, b):
                depth = lambda n: n and 1 + depth(n - 1)
                return set(a), (x for x in a), {b: Fraction(1, 2)}, deque(range(2)), depth(5000), 10**5000
    """
    assert verdicts(run_each({"box": text}, "--function", "Box.open", "--lang", language)) == {"box": "AC"}


def test_linked_lists_and_changes_in_place():
    write({"t/1.in": "[1,2,3]", "t/1.out": "[3,2,1]", "t/2.in": "[]", "t/2.out": "[]"})
    turn = "r = None\n        while h: r, h = ListNode(h.val, r), h.next\n        return r"
    programs = {
        "linked": method(turn, "f(self, h: Optional[ListNode]) -> Optional[ListNode]"),
        "documented": method(
            f'"""\n        :type h: ListNode\n        :rtype: ListNode\n        """\n        {turn}',
            "f(self, h)",
        ),
        "in_place": method("a.reverse()", "f(self, a: List[int]) -> None"),
        "copy": method("return a[::-1]", "f(self, a: List[int]) -> None"),
        "cycle": method("h.next.next = h; return h", "f(self, h: 'ListNode') -> 'ListNode'"),
    }
    results = run_each(programs)
    assert verdicts(results) == dict.fromkeys(programs, "AC") | {"copy": "WA", "cycle": "WA"}
    assert "cycle" in results["cycle"]["failure"]["message"]


def test_trees():
    one_test("root = [1,null,2,3,4], others = [[5,6],[]]", "[[2,4,3],[5,null,6],[]]")
    text = """
        class TreeNode:
            def __init__(self, x):
                self.val, self.left, self.right = x, None, None
            def mirrored(self):
                self.left, self.right = self.right, self.left
                return self
        class Solution:
            def f(self, root: TreeNode, others: List[Optional[TreeNode]]) -> List[TreeNode]:
                return [tree and tree.mirrored() for tree in (root.right, *others)]
    """
    assert verdicts(run_each({"trees": text})) == {"trees": "AC"}
    one_test("[1,null,2,3,4]\n2\n", "3")
    by_value = method("return p.left", "f(self, root: 'TreeNode', p: 'TreeNode') -> 'TreeNode'")
    assert verdicts(run_each({"by_value": by_value})) == {"by_value": "AC"}


@pytest.mark.parametrize(("name", "text"), [("t/2.in", "[8 2]"), ("t/2.out", "eight")])
def test_a_file_that_is_not_json_is_the_problems_fault(name, text):
    write({**TESTS, name: text})
    results = run_each({"right": RIGHT, "crash": method("return 17 // (len(nums) - 2)")})
    for result in results.values():
        assert [test["verdict"] for test in result["tests"]] == ["AC", "JE"]
        assert result["failure"]["message"].startswith(f"{name} is not a function's")


def test_a_class_is_not_called_on_plain_input():
    one_test("3\n4 17 3\n", "17\n")
    [result] = run_each({"sol": RIGHT.replace("List", "list")}).values()
    assert result["verdict"] == "WA"
    assert "must read the input" in result["failure"]["hint"]
    assert verdicts(run_each({"sol": RIGHT}, "--function", "top")) == {"sol": "JE"}


def test_a_spec_with_a_reference_and_a_checker():
    write(
        {
            "p/problem.yaml": "function: both\nchecker: rules.py:check\n",
            "p/rules.py": """
                import json
                def check(data, output, answer):
                    return sorted(json.loads(output)) == json.loads(answer)
            """,
            "p/reference.py": "def both(a):\n    return min(a), max(a)\n",
            "p/testcases/1.in": "[4,17,3]\n",
        }
    )
    programs = {
        "turned": "def both(a):\n    return [max(a), min(a)]\n",
        "wrong": "def both(a):\n    return a[:2]\n",
        "p/copy": "from reference import both\n",
    }
    assert verdicts(run_each(programs, tests="p")) == {"turned": "AC", "wrong": "WA", "copy": "RTE"}
    refused = judge("export", "p", "--out", "packages")
    assert (refused.code, "as functions" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--function", "top()"], "expected the name of a Python function"),
        (["--function", "top", "--input-file", "a.in"], "named files"),
        (["--function", "top", "--checker", "exact"], "compared as JSON"),
    ],
)
def test_flags_that_do_not_fit(flags, words):
    write({**TESTS, "sol.py": RIGHT})
    outcome = judge("run", "t", "sol.py", *flags)
    assert (outcome.code, words in outcome.err) == (2, True)


def test_compare_sides_by_value_and_lets_nobody_import_another():
    write(
        {
            "t/1.in": "[4,17,3]",
            "all/ann.py": RIGHT,
            "all/bob.py": method("return float(max(nums))"),
            "all/cat.py": FIRST,
            "all/dan.py": "import ann\n" + method("return ann.Solution().top(nums)"),
        }
    )
    outcome = judge("compare", "t", "all", "--repeat", "0", "--json")
    assert outcome.verdicts == {"ann.py": "AC", "bob.py": "AC", "cat.py": "AC", "dan.py": "RTE"}
    [split] = outcome.json["disagreements"]
    assert [side["submissions"] for side in split["sides"]] == [["all/ann.py", "all/bob.py"], ["all/cat.py"]]


@pytest.mark.parametrize("flags", [[], ["--function", "top"]])
def test_a_class_is_graded(flags):
    write(
        {
            **TESTS,
            "class/ann/work.py": "from util import best\n" + method("return best(nums)"),
            "class/ann/util.py": "best = max\n",
            "class/ann/try_it.py": "print(input())\n",
            "class/bob/a.py": FIRST,
        }
    )
    outcome = judge("grade", "t", "class", *flags, "--html", "class.html", "--feedback", "pages", "--json")
    assert {one["id"]: one["score"] for one in outcome.json["students"]} == {"ann": 100, "bob": 50}
    page = Path("class.html").read_text()
    assert "return nums[0]" in page
    assert "CallFailed" not in page


def test_lists_of_numbers_are_shrunk():
    one_test("[4,17,3]", "17")
    write({"t/2.in": "[8,2]", "t/2.out": "8", "long.in": "[1,2,3,4,5]\n"})
    write({"p/problem.yaml": "function: top\ntestcases: ../t\n", "p/reference.py": RIGHT})
    write({"bad.py": method("return max(nums[:3])")})
    found = judge("shrink", "p", "bad.py", "long.in", "--json").found
    nums = json.loads(found["input"])
    assert (len(nums), int(found["expected"]), int(found["got"])) == (4, max(nums), max(nums[:3]))


@pytest.mark.parametrize(("arguments", "kind"), [('{"a": [1, null]}', "dict"), ("[2,1,3]", "TreeNode")])
def test_a_search_refuses_arguments_that_it_cannot_draw(arguments, kind):
    one_test(arguments, "1")
    write({"sol.py": method("return 1", f"f(self, a: {kind})")})
    outcome = judge("stress", "t", "sol.py", "--against", "sol.py")
    assert (outcome.code, "a function's arguments" in outcome.err) == (2, True)
