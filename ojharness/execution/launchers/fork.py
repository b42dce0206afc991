"""The fork server of CPython and PyPy."""

import os
from collections.abc import Sequence

from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.launchers.launcher import ColdShares, Launcher
from ojharness.execution.pythons import own_python
from ojharness.execution.supervisors.install import Supervisor, python_scripts
from ojharness.model import Language, Source


class ForkLauncher(Launcher):
    """Forks an interpreter that has compiled the program already; supervisors/forkserver.py is its inside."""

    is_warm = True

    def serves(self, language: Language) -> bool:
        return language.fork_server and language.run[-1] == "{main}"

    def cold_shares(self, source: Source) -> ColdShares:
        return ColdShares(1 / 128)

    def environment(self, wanted: dict[str, str]) -> dict[str, str]:
        """The server must import nothing from the user's folders, so it only hands their names on."""
        return {f"JUDGE_{name}" if name == "PYTHONPATH" else name: value for name, value in wanted.items()}

    def supervisor(self, command: Sequence[str], sandbox: Sandbox) -> Supervisor:
        *interpreter, program = command
        # Byte code is only good for the interpreter that made it.
        script = "supervisor.pyc" if os.path.realpath(interpreter[0]) == own_python() else "supervisor.py"
        folder = python_scripts()
        return Supervisor((*interpreter, str(folder / script), program), str(folder), forks=True)
