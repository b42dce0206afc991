"""The ways to start a program, and the choice among them."""

from ojharness.execution.launchers.cold import ColdLauncher
from ojharness.execution.launchers.fork import ForkLauncher, PristineLauncher
from ojharness.execution.launchers.launcher import Launcher
from ojharness.execution.launchers.resident import JavaLauncher, NativeLauncher, NodeLauncher
from ojharness.model import Language

COLD = ColdLauncher()
PRISTINE = PristineLauncher()
WARM_LAUNCHERS: tuple[Launcher, ...] = (
    ForkLauncher(),
    NativeLauncher(),
    JavaLauncher(),
    NodeLauncher(),
)


def warm_launcher(language: Language) -> Launcher:
    """The first that serves the language, or else the cold one."""
    return next((launcher for launcher in WARM_LAUNCHERS if launcher.serves(language)), COLD)
