"""`pytest --judge` collects a workspace's solutions as tests. Without the flag, nothing else loads."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("judge").addoption(
        "--judge",
        action="store_true",
        help="test that each solution of a judge workspace gets its folder's verdict",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("judge"):
        from ojharness import pytest_items

        config.pluginmanager.register(pytest_items, "ojharness-items")
