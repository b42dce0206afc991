"""`verify` on subtasks: does each reach its own bounds, and do the groups that it needs keep them?"""

from ojharness.base.diagnostics import Diagnostics
from ojharness.contract import Contract
from ojharness.contract.analysis.coverage import unreached_bounds
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.judging.cases import cases_in
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.scoring import walk
from ojharness.model import Problem, Test
from ojharness.problems.formats.native.plan import group_of
from ojharness.session import Session


def audit_groups(session: Session, findings: Diagnostics, by_no_test: list[str]) -> list[str]:
    """Returns the further bounds that a group with points or constraints never reaches."""
    problem = session.problem
    scored = [group.name for group in walk(problem.scoring) if group.points][1:] if problem.scoring else []
    names = [*dict.fromkeys([*scored, *(subtask.name for subtask in problem.subtasks)])]
    jobs = [(name, _tests_of(problem, name)) for name in names]
    lines: list[str] = []
    for (name, _), (strays, unreached) in zip(jobs, session.pool.map(_cover, jobs), strict=True):
        session.report("checking groups", detail=name)
        findings.first_few("warning", strays[:1])
        lines += [f"{line} in the group {name}" for line in unreached if line not in by_no_test]
        contract = Legality.of_group(problem, name).contract
        assert contract
        findings.first_few(
            "warning", [f"{line} in the group {name}" for line in unreached if _is_on_size(contract, line)]
        )
    return lines


def _tests_of(problem: Problem, name: str) -> list[Test]:
    """Its own, and those of all the groups that it needs."""
    needs = {group.name: group.needs for group in walk(problem.scoring)} if problem.scoring else {}
    names = [name]
    for one in names:
        names += [need for need in needs.get(one, ()) if need not in names]
    return [test for test in problem.tests if group_of(test) in names]


def _cover(context: WorkerContext, name: str, tests: list[Test]) -> tuple[list[str], list[str]]:
    """The tests of other groups that break its constraints, and what the rest never reach."""
    legality = Legality.of_group(context.problem, name).relaxed()
    assert legality.contract
    strays, own = [], []
    for test in tests:
        is_foreign = legality.subtask and group_of(test) != name
        if is_foreign and (objection := legality.contracts_objection(test.input.read(), strict=False)):
            strays.append(f"the group {name} needs {group_of(test)}, and {objection.at(test.input.name)}")
        else:
            own.append(test)
    files = (cases_in(context.problem, test.input.read()) for test in own)
    return strays, unreached_bounds(legality.contract, files) if own else []


def _is_on_size(contract: Contract, line: str) -> bool:
    """A subtask whose tests are all small lets through the solutions that it is meant to stop."""
    subject, is_upper, _ = line.partition(" never reaches its upper bound")
    return bool(is_upper) and (subject in sizes_of(contract).names or subject.startswith("the total"))
