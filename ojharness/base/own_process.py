"""Starting another interpreter on this very copy of the package."""

import os
import sys
from collections.abc import Callable


def python_calling(function: Callable[[], None], *arguments: str) -> list[str]:
    """The command for it. The function finds `arguments` in `sys.argv`, and nothing is imported from `.`."""
    package_home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    path = [os.path.abspath(entry) for entry in sys.path if entry]
    path = path if package_home in path else [package_home, *path]
    module, name = function.__module__, function.__name__
    boot = f"import sys; sys.path[:] = sys.argv[{1 + len(arguments)}:]; from {module} import {name}; {name}()"
    return [sys.executable, "-P", "-c", boot, *arguments, *path]
