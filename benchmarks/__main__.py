"""`python -m benchmarks [NAME...]`: each target as a ratio to a baseline that is measured in the same run."""

import compileall
import importlib
import os
import sys
import tempfile

from benchmarks.tools import ROOT, await_precompiled

NAMES = (
    "validating",
    "large_files",
    "compiling",
    "building",
    "running",
    "batches",
    "calls",
    "conversing",
    "checkmates",
    "searching",
    "exploring",
    "editing",
    "hardening",
    "growth",
    "grading",
    "classes",
    "endurance",
)


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"no benchmark called {unknown.pop()}; there are {', '.join(NAMES)}")
    modules = [importlib.import_module(f"benchmarks.{name}") for name in names or NAMES]
    compileall.compile_dir(ROOT / "ojharness", quiet=1)  # As pip does, and did for the tools that we race.
    missed, home = 0, os.getcwd()
    for module in modules:
        print(f"\n{module.__doc__}".splitlines()[1], flush=True)
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
            for figure in module.figures():
                print(f"  {figure}", flush=True)
                missed += not figure.holds
            await_precompiled()
            os.chdir(home)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
