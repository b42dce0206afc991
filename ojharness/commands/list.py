"""`list`: the problems in reach."""

from ojharness.errors import JudgeError
from ojharness.problems.formats.load import load_problem, problems_in_reach
from ojharness.results import ProblemEntry, ProblemList


def list_problems() -> ProblemList:
    entries = []
    for id, folder in problems_in_reach().items():
        try:
            problem = load_problem(id)
        except JudgeError as error:
            entries.append(ProblemEntry(id=id, folder=str(folder), error=str(error)))
        else:
            counts = {"tests": len(problem.tests), "solutions": len(problem.solutions)}
            entries.append(
                ProblemEntry(
                    id=id, name=problem.name, source=problem.origin, folder=str(folder), error="", **counts
                )
            )
    return ProblemList(problems=entries)
