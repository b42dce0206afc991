"""Whether a problem's checker or interactor can give a test a part of its points.

The answer may be a needless yes, which only makes the package less plain.
"""

import ast
import re

from ojharness.base.encodings import to_unix
from ojharness.model import Helper, Hook, Problem

# A program cannot report a score without one of these words.
_WORDS = {"testlib": rb"points|partial|quitp|\b_pc\b", "kattis": rb"score"}


def may_score_partly(problem: Problem) -> bool:
    helpers = [*problem.checkers, *filter(None, [problem.interactor])]
    if helpers and problem.checker_scores != "points":
        return problem.checker_scores != "ignored"
    hook = problem.check_function
    return any(map(_speaks_of_scores, helpers)) or (hook is not None and _may_return_number(hook))


def _speaks_of_scores(helper: Helper) -> bool:
    texts = [blob.read() for name, blob in helper.source.files if name.rpartition("/")[2] != "testlib.h"]
    words = _WORDS.get(helper.protocol)
    return words is None or any(re.search(words, text, re.IGNORECASE) for text in texts)


def _may_return_number(hook: Hook) -> bool:
    tree = ast.parse(to_unix(dict(hook.module.files)[hook.module.name].read()))
    found = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == hook.name]
    if len(found) != 1 or found[0].decorator_list:
        return True
    return not all(_is_verdict(node.value) for node in ast.walk(found[0]) if isinstance(node, ast.Return))


def _is_verdict(value: ast.expr | None) -> bool:
    """Whether it is plainly None, a truth value or a reason."""
    match value:
        case None | ast.JoinedStr() | ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.Constant():
            return value.value is None or isinstance(value.value, bool | str)
        case ast.IfExp():
            return _is_verdict(value.body) and _is_verdict(value.orelse)
        case ast.BoolOp():
            return all(map(_is_verdict, value.values))
    return False
