"""A verdict that may come from a guessed encoding, or from a checker that rejects nothing, is never given."""

import pytest

from tests.support import ADD, additions, judge, needs, write

pytestmark = pytest.mark.usefixtures("here")

YES = "print('是')  # 作者：朱镕基\n"


def verdicts(answer, programs):
    write({"t/1.in": "1\n", "t/1.ans": answer if isinstance(answer, bytes) else answer.encode()})
    write({name: text.encode("gbk") for name, text in programs.items()})
    return judge("run", "t", *programs, "--json", "-j", 1).verdicts


def test_a_failure_that_a_guess_may_explain_is_no_verdict():
    programs = {"guess.py": YES, "stated.py": "# coding: gbk\n" + YES, "comment.py": "print(0)  # 朱镕基\n"}
    programs |= {"docstring.py": '"""朱镕基"""\nprint(0)\n', "name.py": "镕基 = '是'\nprint(镕基)\n"}
    assert verdicts("是\n", programs) == {
        "guess.py": "JE",
        "stated.py": "AC",
        "comment.py": "WA",
        "docstring.py": "WA",
        "name.py": "JE",
    }


def test_on_an_ascii_test_only_an_ascii_output_is_in_doubt():
    programs = {"length.py": "print(len('镕'))\n", "prompt.py": "print(input('镕'))\n"}
    assert verdicts("1\n", programs) == {"length.py": "JE", "prompt.py": "WA"}


def test_c_keeps_its_bytes_which_suits_only_tests_in_the_same_encoding():
    needs("c")
    programs = {"yes.c": 'int puts(); int main() { puts("是"); }', "no.py": "print(0)\n"}
    assert verdicts("是\n", programs)["yes.c"] == "JE"
    assert verdicts("是\n".encode("gbk"), programs)["yes.c"] == "AC"
    assert verdicts("否\n".encode("gbk"), programs)["yes.c"] == "WA"


def test_the_refusal_names_the_encoding_and_how_to_state_it():
    write({"t/1.in": "1\n", "t/1.ans": "是\n", "s.py": YES.encode("gbk")})
    outcome = judge("run", "t", "s.py")
    assert outcome.code == 2
    assert "our guess that its encoding is cp1252" in outcome.err
    assert "`# coding: gbk`" in outcome.err


def test_a_student_gets_no_mark_by_a_guess():
    write({"t/1.in": "1\n", "t/1.ans": "是\n", "class/ann.py": YES.encode("gbk"), "class/bob.py": YES})
    ann, bob = judge("grade", "t", "class", "--json", "-j", 1).json["students"]
    assert (ann["score"], bob["score"]) == (None, 100)
    assert "save it as UTF-8" in ann["submission"]["message"]


def test_a_reference_in_a_guessed_encoding_gives_no_answer():
    write(
        {
            "p/problem.yaml": "name: A\n",
            "p/tests/1.in": "1\n",
            "p/reference.py": YES.encode("gbk"),
            "s.py": YES,
        }
    )
    outcome = judge("run", "p", "s.py")
    assert outcome.code == 3
    assert "p/reference.py cannot give the answers" in outcome.err


@pytest.mark.parametrize(
    ("spec", "code", "advice"),
    [
        ("checker: chk.py", "def check(i, o, a):\n    return o == a\n", "did you mean chk.py:check?"),
        ("checker: chk.py", "print('WA')\n", "it must exit with 1"),
        ("checker: chk.py:check", "def check(i, o, a):\n    o == a\n", "it must return a reason or False"),
        ("interactor: chk.py", "def main():\n    exit(1)\n", "the interactor chk.py accepts nonsense"),
    ],
)
def test_a_checker_that_accepts_anything_gives_no_ac(spec, code, advice):
    additions(1, "p")
    write({"p.yaml": spec, "chk.py": code, "s.py": "pass\n"})
    result = judge("run", "p.yaml", "s.py", "--json").first
    assert result["verdict"] == "JE"
    assert advice in result["message"]


def test_nor_does_a_search_trust_one():
    additions(1)
    write({"chk.py": "def check(i, o, a):\n    return o == a\n", "s.py": "print(0)\n", "right.py": ADD})
    outcome = judge(
        "stress", "t", "s.py", "--against", "right.py", "--checker", "chk.py", "--files", 5, "-j", 1
    )
    assert outcome.code == 3
    assert "did you mean chk.py:check?" in outcome.out + outcome.err


def test_a_checker_may_accept_any_word_or_crash_on_nonsense():
    additions(1)
    write({"chk.py": "def word(i, o, a): return bool(o)\ndef number(i, o, a): return int(o) > 0\n"})
    write({"s.py": "print(7)\n"})
    for function in ("word", "number"):
        assert judge("run", "t", "s.py", "--checker", f"chk.py:{function}").code == 0
