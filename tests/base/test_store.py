import sqlite3
from contextlib import closing

import pytest

from ojharness.base import store
from ojharness.base.store import Store
from tests.support import write


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "cache_root", lambda: tmp_path)


def put(scope, key, value, **options):
    with closing(Store(scope, **options)) as opened:
        opened.put([(key, value)])


def get(scope, key, kind, **options):
    with closing(Store(scope, **options)) as opened:
        return opened.get(key, kind)


def test_a_value_is_found_by_its_scope_key_and_type():
    put("a", "k", [1, 2])
    assert get("a", "k", list[int]) == [1, 2]
    assert [get("b", "k", list[int]), get("a", "other", list[int]), get("a", "k", str)] == [None] * 3


def test_without_reuse_values_are_written_and_not_read():
    put("a", "k", 1, reuse=False)
    assert [get("a", "k", int, reuse=False), get("a", "k", int)] == [None, 1]


def test_a_damaged_value_is_missing(tmp_path):
    put("a", "k", "right")
    with closing(sqlite3.connect(tmp_path / "results.sqlite")) as database, database:
        [(value,)] = database.execute("SELECT value FROM results")
        database.execute("UPDATE results SET value = ?", (value.replace(b"right", b"wrong"),))
    assert get("a", "k", str) is None


def test_a_damaged_database_is_replaced(tmp_path):
    (tmp_path / "results.sqlite").write_bytes(b"not a database" * 100)
    put("a", "k", 1)
    assert get("a", "k", int) == 1


@pytest.mark.parametrize(
    ("edited", "counts"),
    [
        ("model.py", True),
        ("suites/run/jobs.py", True),
        ("execution/supervisors/supervisor.c", True),
        ("a/b/c/d/e.yaml", True),
        ("contract/rules/__pycache__/rule.pyc", False),
        ("__pycache__/model.pyc", False),
    ],
)
def test_values_belong_to_one_build_of_the_judge(here, monkeypatch, edited, counts):
    monkeypatch.setattr("ojharness.__file__", str(here / "__init__.py"))
    before = store._own_code.__wrapped__()
    write({edited: ""})
    assert (store._own_code.__wrapped__() != before) == counts
