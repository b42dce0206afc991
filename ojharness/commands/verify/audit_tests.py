"""`verify` on the tests themselves: are they legal, distinct and varied?"""

from collections import Counter

from msgspec import Struct, field

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip, decode
from ojharness.judging.cases import cases_in, situation_names, situations_in, split_output
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.problem_types import type_of
from ojharness.judging.testdata import answer_of, is_sample
from ojharness.model import MIB, Test
from ojharness.problems.formats.native.plan import HARDENED, group_of
from ojharness.session import Session

_LOPSIDED = 0.9
_ENOUGH_ANSWERS = 10


class InputSummary(Struct):
    """What the inputs of a whole suite hold."""

    readable: bool = False  # Whether every input is legal, its layout aside.
    cases: int = 0
    situations: Counter[str] = field(default_factory=Counter)
    unreached_bounds: list[str] = []


class _TestSummary(Struct, frozen=True):
    """What one test holds, as a worker reports it."""

    objection: str
    readable: bool
    cases: int = 0
    situations: Counter[str] = field(default_factory=Counter)
    answers: Counter[bytes] = field(default_factory=Counter)
    malformed_answer: str = ""


def audit_inputs(session: Session, findings: Diagnostics) -> InputSummary:
    problem, tests = session.problem, session.problem.tests
    if tests and not Legality.of_any_group(problem).can_vouch:
        findings.warning("there is no contract and no validator, so the inputs go unchecked")
    inputs = InputSummary(True, situations=Counter(dict.fromkeys(situation_names(problem), 0)))
    summaries: list[_TestSummary] = []
    answers: Counter[bytes] = Counter()
    for summary in session.pool.map(_summarize_test, ((test,) for test in tests)):
        session.report("checking inputs", len(summaries), len(tests))
        summaries.append(summary)
        inputs.readable &= summary.readable
        inputs.cases += summary.cases
        inputs.situations.update(summary.situations)
        answers.update(summary.answers)
    findings.first_few("error", [summary.objection for summary in summaries if summary.objection])
    findings.first_few(
        "error", [summary.malformed_answer for summary in summaries if summary.malformed_answer]
    )
    if tests and inputs.readable:
        findings.first_few(
            "warning",
            [f"no test shows the situation '{name}'" for name, seen in inputs.situations.items() if not seen],
        )
    _audit_variety(session, answers, findings)
    if problem.input and tests and inputs.readable:
        from ojharness.contract.analysis.coverage import unreached_bounds

        files = (cases_in(problem, test.input.read()) for test in tests if not test.advisory)
        inputs.unreached_bounds = unreached_bounds(problem.input, files)
        if problem.kind == "native" and (problem.scoring or problem.subtasks):
            from ojharness.commands.verify.audit_groups import audit_groups

            inputs.unreached_bounds += audit_groups(session, findings, inputs.unreached_bounds)
    return inputs


def _audit_variety(session: Session, answers: Counter[bytes], findings: Diagnostics) -> None:
    first: dict[object, Test] = {}
    problem, duplicates = session.problem, []
    for test in problem.tests:
        # A package's groups share tests on purpose, and a sample scores only if a group repeats it.
        if problem.kind != "native":
            scope = test.name.rpartition("/")[0]
        else:
            scope = "sample" if problem.scoring and is_sample(test) else ""
        if problem.scoring and HARDENED in test.name:  # Each subtask must stop a program by itself.
            scope = group_of(test)
        # An interactor may take its secret from the answer file.
        secret = test.answer.digest if test.answer and not type_of(problem).has_answers else ""
        if (twin := first.setdefault((scope, test.input.digest, secret, test.args), test)) is not test:
            duplicates.append(f"{test.name} has the same input as {twin.name}")
    findings.first_few("warning", duplicates)
    if answers.total() >= _ENOUGH_ANSWERS:
        [(commonest, count)] = answers.most_common(1)
        if count >= _LOPSIDED * answers.total():
            findings.warning(
                f"the answers are lopsided: {count:,} of {answers.total():,} "
                f"are '{clip(decode(commonest), 30)}'"
            )


def _summarize_test(context: WorkerContext, test: Test) -> _TestSummary:
    problem, data = context.problem, test.input.read()
    legality = Legality.of_test(problem, test).relaxed(test.advisory)
    objection = legality.objection(context, data)
    if objection and legality.contracts_objection(data, strict=False):
        return _TestSummary(objection.at(test.input.name), False)
    cases = cases_in(problem, data)
    answer = answer_of(problem, test)
    pieces, malformed = [], None
    # With a checker program, an answer file may be a hint and not an output.
    if answer and answer.size < 16 * MIB and type_of(problem).has_answers and not problem.checkers:
        text = answer.read()
        pieces = split_output(problem, cases, text) if len(cases) > 1 else [text]
        pieces = pieces if len(pieces) == len(cases) else [text]
        if problem.output and cases:
            from ojharness.contract import explain_output, join_answers

            malformed = explain_output(problem.output, cases, text)
            pieces = [join_answers(problem.output, [piece]) for piece in pieces]
    return _TestSummary(
        objection.at(test.input.name) if objection else "",
        True,
        len(cases) or 1,
        Counter(situations_in(problem, data) if cases else ()),
        Counter(
            b" ".join(piece[:200].split()) + (b"" if len(piece) <= 200 else b"%d" % len(piece))
            for piece in pieces
        ),
        f"{test.answer.name} does not keep the output contract: {malformed}"
        if malformed and test.answer
        else "",
    )
