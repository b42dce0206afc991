import os
from types import SimpleNamespace

from ojharness.judging.problem_types.conversation import _is_asleep


def test_a_process_that_ends_while_its_threads_are_listed_is_not_awake(monkeypatch):
    def vanished(path):
        raise FileNotFoundError(path)

    runner = SimpleNamespace(jail=SimpleNamespace(pid=os.getpid()))
    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", vanished)
        patch.setattr(os, "scandir", vanished)
        assert _is_asleep(runner)
