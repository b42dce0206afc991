"""The fork server of CPython and PyPy."""

import os
import re
import sys
from collections.abc import Sequence

from ojharness.base.encodings import is_utf8
from ojharness.execution.builds import Build
from ojharness.execution.isolation.jail import Sandbox
from ojharness.execution.launchers.launcher import ColdShares, Launcher
from ojharness.execution.launchers.preloading import leading_imports, top_level_imports
from ojharness.execution.machine_trouble import has_ulimits
from ojharness.execution.programs.languages import built_in_languages
from ojharness.execution.pythons import own_python
from ojharness.execution.supervisors.install import Supervisor, fork_loop, python_scripts
from ojharness.model import Language, Source

_MOST_SOURCE_BYTES = 1 << 17  # Nothing watches the memory that loading takes.
# What acts as an interpreter exits, where a fork cannot see it. That includes a tuple as an exit code.
_UNSEEN_AT_EXIT = re.compile(rb"__del__|weakref|ctypes|cffi|gc\.freeze|exit\s*\(\s*\(")
# Python decodes a file in another way than text that it is asked to compile.
_OTHER_CODING = re.compile(rb"(?i)(?:.*\n)?[ \t\f]*#.*coding[:=][ \t]*+(?!utf-?8\b)")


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
        interpreter = command[:-1]
        # Byte code is only good for the interpreter that made it.
        script = "supervisor.pyc" if os.path.realpath(interpreter[0]) == own_python() else "supervisor.py"
        folder, loop = python_scripts(), fork_loop() if sandbox.native_supervisor else None
        command = (*interpreter, str(folder / script), str(loop or ""))
        return Supervisor(command, str(folder), (str(loop),) if loop else (), forks=True)

    def loading(self, built: Build) -> list[str]:
        source = built.source
        modules = top_level_imports(dict(source.files)[source.main].read())
        return ["searches", f"{built.folder}/{source.main}", *modules]


class PristineLauncher(ForkLauncher):
    """Forks an interpreter that has loaded only what a new one has when the program's own code begins.

    So a pass of its counts as a verdict. Loading a program also does all that compiling it would.
    """

    def serves(self, language: Language) -> bool:
        """Only CPython as it is built in: a flag or a variable may act in a way that a fork does not copy."""
        ours = built_in_languages()["python"]
        settings = {pair for pair in language.environment if pair[0] != ours.include}
        return (
            (language.tool, language.compile, language.run) == (ours.tool, ours.compile, ours.run)
            and settings == set(ours.environment)
            and language.fork_server
            and not (language.processes or (language.python and language.python.is_pypy))
        )

    def takes(self, source: Source) -> bool:
        """Whether it can start this program here. Under a `ulimit`, only the C supervisor sees refusals."""
        if sys.platform != "linux" or not self.serves(source.language) or source.refusal or has_ulimits():
            return False
        if sum(file.size for _, file in source.files) > _MOST_SOURCE_BYTES:
            return False
        if any(_UNSEEN_AT_EXIT.search(file.read()) for _, file in source.files):
            return False
        text = dict(source.files)[source.main].read()
        return is_utf8(text) and not _OTHER_CODING.match(text)

    def loading(self, built: Build) -> list[str]:
        source = built.source
        files = [f"{built.folder}/{name}" for name in dict.fromkeys((source.main, *source.units))]
        return ["verdicts", *files, *leading_imports(dict(source.files)[source.main].read())]
