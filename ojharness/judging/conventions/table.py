"""The conventions, by `Helper.protocol`."""

from collections.abc import Callable
from typing import NamedTuple

from ojharness.judging.conventions import cms, dmoj, hydro
from ojharness.judging.conventions.reply import Reply
from ojharness.judging.rulings import Ruling


class Convention(NamedTuple):
    """How a judge calls a checker or an interactor, and reads its reply.

    In the arguments, `{input}`, `{output}` and `{answer}` stand for those files, and `{points}` for what the
    test is worth. `{language}`, `{seconds}`, `{bytes}` and `{verdict}` describe the submission and its run.
    """

    read: Callable[[Reply], Ruling]
    checker_args: str
    interactor_args: str = ""
    files: tuple[str, str, str] = ("input", "output", "answer")  # What those three are called.
    code_file: str = ""  # Where a checker finds the submission's text.
    feedback_folder: str = ""  # With one, the output is on standard input too.


_USUAL = "{input} {output} {answer}"
_ANSWER_SECOND = "{input} {answer} {output}"
_OF_HYDRO = ("input", "usrout", "answer")
_FOR_DRIVER = f"{_USUAL} code result {{points}} {{language}} {{seconds}} {{bytes}} {{verdict}}"

CONVENTIONS = {
    "cms": Convention(
        cms.by_outcome, _ANSWER_SECOND, files=("input.txt", "user_output.txt", "correct_output.txt")
    ),
    "hydro-testlib": Convention(
        hydro.by_testlib_words, _USUAL, _USUAL, ("in", "user_out", "answer"), "user_code"
    ),
    "hydro-hustoj": Convention(hydro.by_exit_code, _ANSWER_SECOND, files=_OF_HYDRO),
    "hydro-qduoj": Convention(hydro.by_exit_code, "{input} {output}", files=_OF_HYDRO),
    "hydro-lemon": Convention(hydro.by_score_file, f"{_USUAL} {{points}} score message", files=_OF_HYDRO),
    "hydro-syzoj": Convention(
        hydro.by_percentage, "", files=("input", "user_out", "answer"), code_file="code"
    ),
    "hydro-kattis": Convention(
        hydro.by_kattis_codes, "{input} {answer} feedback_dir/", feedback_folder="feedback_dir/"
    ),
    "dmoj-default": Convention(dmoj.by_exit_code, _USUAL, "{input} {answer}"),
    "dmoj-testlib": Convention(dmoj.by_points, _USUAL, _USUAL),
    "dmoj-coci": Convention(dmoj.by_fraction, _USUAL, "{input} {answer}"),
    "dmoj-peg": Convention(dmoj.by_ratio, "{answer} {output} {input}"),
    "dmoj-python": Convention(dmoj.by_result_file, _FOR_DRIVER, _FOR_DRIVER, code_file="code"),
}
