import os
from pathlib import Path

import pytest

from tests.support import SUM_SPEC, judge, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"2\r\n1 2\r\n", "CR"),
        (b"2\n1 2 \n", "space"),
        (b"2\n1 2", "newline"),
        ("2\n1 2\n".encode("utf-16"), "UTF-16"),
        (b"\xef\xbb\xbf2\n1 2\n", "BOM"),
    ],
)
def test_validate_names_the_cause_and_fix_mends_it(data, cause):
    write({"p.yaml": SUM_SPEC, "x.in": data})
    outcome = judge("validate", "p.yaml", "x.in")
    assert (outcome.code, Path("x.in").read_bytes()) == (1, data)
    assert cause in outcome.out
    assert "--fix" in outcome.out
    assert judge("validate", "p.yaml", "x.in", "--fix").code == 0
    assert Path("x.in").read_bytes() == b"2\n1 2\n"


def test_fix_keeps_a_files_mode_and_the_link_to_it():
    write({"p.yaml": SUM_SPEC, "x.in": b"2\r\n1 2\r\n"})
    os.chmod("x.in", 0o640)
    os.symlink("x.in", "link.in")
    assert judge("validate", "p.yaml", "link.in", "--fix").code == 0
    assert (Path("x.in").read_bytes(), os.stat("x.in").st_mode & 0o777) == (b"2\n1 2\n", 0o640)
    assert os.path.islink("link.in")


@pytest.mark.parametrize("data", [b"2\r\n1 2000\r\n", b"2\r\n1\r\n", b"999999999999999\n1\n"])
def test_fix_leaves_a_file_whose_values_are_wrong(data):
    write({"p.yaml": SUM_SPEC, "x.in": data})
    outcome = judge("validate", "p.yaml", "x.in", "--fix", "--json")
    assert (outcome.code, outcome.json["ok"], Path("x.in").read_bytes()) == (1, False, data)
    assert outcome.json["files"][0].keys() >= {"path", "ok", "line", "column", "message"}


@pytest.mark.parametrize(
    ("domain", "text", "code"),
    [
        ("1..n", "5 2\n1 2\n", 1),
        ("1..n", "5 0\n\n", 1),
        ("1..n", "2 2\n2 1\n", 0),
        ("n..n+k-1", "5 2\n6 5\n", 0),
        ("1..9", "5 2\n1 2\n", 0),
    ],
)
def test_a_permutation_takes_each_value_of_its_range(domain, text, code):
    spec = (
        f"input: {{lines: [n k, 'p[k]'], values: {{n: 1..9, k: 0..9, "
        f"p: {domain}}}, rules: [permutation(p)]}}\n"
    )
    write({"perm.yaml": spec, "x.in": text})
    assert judge("validate", "perm.yaml", "x.in").code == code
    write({"x.in": judge("gen", "perm.yaml", "--seed", 1).out})
    assert judge("validate", "perm.yaml", "x.in").code == 0
