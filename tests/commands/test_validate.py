import os
import subprocess
import sys
from pathlib import Path

import pytest

from ojharness.base.blobs import MAX_FILE_BYTES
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


def test_a_file_past_the_limit_is_refused_before_any_is_read():
    write({"p.yaml": SUM_SPEC, "x.in": b"2\r\n1 2\r\n", "huge.in": b""})
    os.truncate("huge.in", MAX_FILE_BYTES + 1)
    outcome = judge("validate", "p.yaml", "x.in", "huge.in", "--fix")
    assert (outcome.code, Path("x.in").read_bytes()) == (2, b"2\r\n1 2\r\n")
    assert "huge.in: it is larger than the limit of 1024 MiB" in outcome.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the address space")
def test_a_large_file_is_mended_under_a_cap_that_leaves_no_room_for_numpy():
    edges = "".join(f"{node} {node + 1}\r\n" for node in range(1, 100_000))
    spec = "input: {lines: [n, 'e[n-1]': u v], values: {n: 1..1e5, u v: 1..n}, rules: ['tree(e, n)']}"
    write({"p.yaml": spec, "x.in": f"100000\r\n{edges}".encode()})
    script = ["sh", "-c", 'ulimit -v 90000; exec "$@"', "sh", sys.executable, "-c"]
    command = [*script, "from ojharness.cli import main; main()", "validate", "p.yaml", "x.in", "--fix"]
    assert subprocess.run(command, check=False).returncode == 0
    assert Path("x.in").read_bytes() == f"100000\n{edges}".replace("\r", "").encode()
