"""Which files are called where no function is named."""

import builtins
import importlib
import time

import pytest

from ojharness.execution.programs.calls.solution_class import MOST_CHARACTERS, method_to_call
from ojharness.execution.programs.calls.usual_names import _BY_MODULE, usual_names_in

CLASS = "class Solution:\n    def top(self, a):\n        return max(a)\n"


@pytest.mark.parametrize(
    "text",
    [
        CLASS,
        f'"""Reads no input()."""\nimport sys\nsys.setrecursionlimit(9999)\nMOD = pow(10, 9) + 7\n{CLASS}',
        f"class Heap:\n    def push(self): pass\ndef helper(x):\n    return [\nx]\n{CLASS}",
        CLASS + "    def walk(self, a):\n        self.walk(a)\n    def _own(self):\n        self.walk(1)\n",
        CLASS + "    def test(self):\n        assert self.top([1])\n",
        CLASS + "if __name__ == '__main__':\n    print(Solution().top([1]))\n",
        CLASS + "# print(Solution().top(input()))\nprint('loaded')\n",
        "class Solution(object):\n\t@cache\n\tdef top(\n\t\tself, input: str\n\t):\n\t\tdef inner(): pass\n",
        CLASS.replace("top", "old") + CLASS,
    ],
)
def test_a_lone_class_is_called(text):
    assert method_to_call(text) == "Solution.top"


@pytest.mark.parametrize(
    "text",
    [
        CLASS + "print(Solution().top([1]))\n",
        CLASS + "def main():\n    print(Solution().top([1]))\nmain()\n",
        CLASS + "if __name__ == '__main__':\n    print(Solution().top(input().split()))\n",
        CLASS + "if __name__ == '__main__':\n    print(f'{Solution().top(input())}')\n",
        CLASS + "if __name__ == '__main__':\n    read = input\n    print(Solution().top(read()))\n",
        CLASS + "if __name__ == '__main__':\n    print(Solution().top(open(0)))\n",
        CLASS + "import os, fastio\nif __name__ == '__main__':\n    print(Solution().top(fastio.ints()))\n",
        CLASS.replace(", a", "") + "if __name__ == '__main__':\n    Solution().top()\n",
        CLASS + "if __name__ == '__main__':\n    print(Solution().top(iter(input, '')))\n",
        CLASS + "import sys\nprint(max(sys.stdin))\n",
        CLASS + "    def other(self, a):\n        pass\n",
        f'"""\n{CLASS}"""\nprint(1)\n',
    ],
)
def test_any_other_file_is_run(text):
    assert method_to_call(text) == ""


def test_a_file_whose_library_reads_is_run():
    assert method_to_call(f"import reader\n{CLASS}", ["print(input())"]) == ""


@pytest.mark.parametrize("piece", ["(", "\\'", "'''\"", "f'{", "if ", "class ", " "])
def test_odd_text_is_scanned_quickly(piece):
    started = time.process_time()
    method_to_call(CLASS + piece * (MOST_CHARACTERS // 10 // len(piece)))
    assert time.process_time() - started < 2


def test_the_usual_names_exist_and_hide_no_built_in_one():
    for module, names in _BY_MODULE.items():
        assert set(names.split()) - set(dir(importlib.import_module(module))) <= {"batched"}
        assert not set(names.split()) & set(dir(builtins))
    assert usual_names_in("x: List = a.count(heapq.merge)") == {"typing": ["List"], "heapq": ["heapq"]}
