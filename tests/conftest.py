"""Tests use a cache and settings of their own. Workers of one run share them, and so share their builds."""

import gc
import importlib
import os
import pkgutil

import pytest

import ojharness

# Scripts, which are copied into jails or packages, and are not for importing.
_NOT_MODULES = ("ojharness.execution.supervisors.", "ojharness.template", "ojharness.commands.export.adapter")


@pytest.fixture(scope="session", autouse=True)
def loaded_package():
    """Workers are forks of this process, and would each import what it lacks."""
    for module in pkgutil.walk_packages(ojharness.__path__, "ojharness."):
        if not module.name.startswith(_NOT_MODULES):
            importlib.import_module(module.name)
    # As on the command line. Or each collection would go through the package and all the tests.
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(base / "cache"))
        patch.setenv("XDG_CONFIG_HOME", str(base / "config"))
        patch.setenv("JUDGE_PRECOMPILED_MIB", "0")  # Or many a test would leave a compiler running.
        for name in ("JUDGE_ISOLATION", "FORCE_COLOR", "COLUMNS"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def tune():
    """A function that changes thresholds of the search until the test ends."""
    from msgspec.structs import asdict, force_setattr

    from ojharness.search.tuning import TUNING

    def change(**values):
        for name, value in values.items():
            force_setattr(TUNING, name, value)

    usual = asdict(TUNING)
    yield change
    change(**usual)


@pytest.fixture(autouse=True)
def own_history(request, monkeypatch):
    """A test's searches in this process try no counterexample that another test has found."""
    monkeypatch.setattr("ojharness.search.history._KEY", request.node.nodeid)
