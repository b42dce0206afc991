"""A new process for each run."""

from collections.abc import Sequence

from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.launchers.launcher import Launcher
from ojharness.execution.supervisors.install import Supervisor, exec_supervisor
from ojharness.model import Language


class ColdLauncher(Launcher):
    """Executes the language's `run` command."""

    is_warm = False

    def serves(self, language: Language) -> bool:
        return True

    def supervisor(self, command: Sequence[str], sandbox: Sandbox) -> Supervisor:
        return exec_supervisor(sandbox.native_supervisor)
