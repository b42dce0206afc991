"""Background processes end with an interrupted command, whenever the interrupt comes."""

import os
import select
import subprocess

import pytest

from ojharness.base import detached


def test_one_that_was_interrupted_as_it_started_is_stopped(tmp_path, monkeypatch):
    popen = subprocess.Popen

    def interrupted(*arguments, **keywords):
        popen(*arguments, **keywords).wait()
        raise KeyboardInterrupt

    monkeypatch.setattr(subprocess, "Popen", interrupted)
    os.mkfifo(fifo := tmp_path / "fifo")
    with pytest.raises(KeyboardInterrupt):
        detached.start(["sh", "-c", f"exec sleep 20 3> {fifo}"])
    with fifo.open("rb") as held_by_it:
        detached.stop_all()
        assert select.select([held_by_it], [], [], 5)[0]
