import os
import subprocess

from ojharness.execution.processes import Activity, threads_below
from tests.execution.harness import eventually, needs_proc

pytestmark = needs_proc


def test_a_process_that_ends_while_its_threads_are_listed_has_none(monkeypatch):
    def vanished(path):
        raise FileNotFoundError(path)

    with subprocess.Popen(["sh", "-c", "cat; true"], stdin=subprocess.PIPE) as shell:
        assert eventually(lambda: [one.activity for one in threads_below(shell.pid)] == [Activity.ON_PIPE])
        with monkeypatch.context() as patch:
            patch.setattr(os, "listdir", vanished)
            assert list(threads_below(shell.pid)) == []
