"""Finished work, kept in the cache so that a killed run can resume."""

from msgspec.structs import replace

from ojharness.base.blobs import fingerprint
from ojharness.base.store import Store
from ojharness.base.ulimits import hard_limit
from ojharness.model import Problem
from ojharness.session import Session


class KeptResults(Store):
    """A store for results that hold only for one way of judging a problem, under the same ulimits.

    `label` keeps users apart. For the results of tests it is the level of isolation that they ran under.
    """

    def __init__(self, problem: Problem, label: str, *, reuse: bool) -> None:
        ulimits = list(map(hard_limit, "vdsftn"))
        super().__init__(fingerprint(label, ulimits, _what_decides(problem)), reuse=reuse)


def kept_results(session: Session, *, reuse: bool) -> KeptResults:
    """The store for the results of a session's tests."""
    return KeptResults(session.problem, "" if session.options.scheduler else session.isolation, reuse=reuse)


def _what_decides(problem: Problem) -> Problem:
    """The problem less what no kept result depends on, or what its key holds. Any other field counts."""
    about = {"id": "", "name": "", "origin": "", "statement": None, "folders": ()}
    remarks = {"diagnostics": (), "unread_settings": ()}
    places = {"tests_folder": None, "in_workspace": False}
    suite = {"tests": (), "test_faults": (), "scoring": None, "plan": (), "generators": None}
    programs = {"reference": None, "solutions": (), "included": ()}
    return replace(problem, **about, **remarks, **places, **suite, **programs)
