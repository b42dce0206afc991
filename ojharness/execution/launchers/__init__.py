"""The ways to start a program, and the choice among them."""

from ojharness.execution.launchers.cold import ColdLauncher
from ojharness.execution.launchers.cpython import CPythonLauncher
from ojharness.execution.launchers.launcher import Launcher
from ojharness.model import Language

COLD = ColdLauncher()
WARM_LAUNCHERS: tuple[Launcher, ...] = (CPythonLauncher(),)


def warm_launcher(language: Language) -> Launcher:
    """The first that serves the language, or else the cold one."""
    return next((launcher for launcher in WARM_LAUNCHERS if launcher.serves(language)), COLD)
