import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import ADD, ROOT, additions, needs_sandbox, write


def test_an_edit_deep_in_the_package_discards_kept_results(here):
    """On a copy of the package, with an edit that keeps the file's size and its modification time."""
    needs_sandbox()
    shutil.copytree(ROOT / "ojharness", "copy/ojharness")
    shutil.copy(ROOT / "judge.py", "copy")
    additions(1)
    write({"s.py": ADD})

    def is_reused():
        command = [sys.executable, "copy/judge.py", "run", "t", "s.py", "--resume", "--json"]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return report["submissions"][0]["tests"][0]["reused"]

    assert [is_reused(), is_reused()] == [False, True]
    deep = Path("copy/ojharness/judging/problem_types/batch.py")
    before = deep.stat()
    deep.write_text(deep.read_text().replace(" the ", " THE ", 1))
    os.utime(deep, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [is_reused(), is_reused()] == [False, True]
