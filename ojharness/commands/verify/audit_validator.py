"""`verify` on the validators: do they refuse what the contract or the statement forbids, and only that?"""

import ast
from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.atomic_files import keep_input
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip, on_one_line
from ojharness.base.yamlnodes import parse_yaml
from ojharness.commands.verify.breaches import Breach, accepted_breach, cause_against, refused_bound
from ojharness.commands.verify.demands import CASES, Block, Demand, compiled, demands_of
from ojharness.contract import Contract, InputError, clean, write
from ojharness.contract.generate.generator import generate
from ojharness.errors import UsageError
from ojharness.inference.draft import Draft
from ojharness.inference.rounding import number_text
from ojharness.inference.sources.programs import numbers_in
from ojharness.inference.spec_text import spec_text, stated_parts
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.judging.testdata import input_of, is_sample, legal_tests
from ojharness.session import Session
from ojharness.suites.inputs.corrections import sources_of_validators
from ojharness.suites.inputs.inference import Inference

_SMALL_BYTES, _SMALL_TESTS = 2000, 8
_EDITED_TESTS, _EDITED_LINES = 3, 5
_SHOWN_BYTES = 60
_MOST_FINDINGS = 16
_CHECKED_DRAWS, _TRIED = 100, 10


class _Standard(Struct, frozen=True):
    """What the validators are held to."""

    name: str  # "contract" or "statement".
    contract: Contract
    demands: list[Demand]
    quotes: dict[str, str] = {}  # The statement's own words, by the titles of its demands.


def audit_validators(session: Session, findings: Diagnostics) -> None:
    problem = session.problem
    legality = Legality.of_any_group(problem)
    validators = replace(legality, contract=None, check_hook=None)
    tests = sorted(legal_tests(problem), key=lambda test: test.input.size)[:_SMALL_TESTS]
    samples = [input_of(problem, test) for test in tests if test.input.size <= _SMALL_BYTES]
    standards = []
    if problem.input:
        block = ast.literal_eval(problem.written_input)
        standards.append(_Standard("contract", problem.input, demands_of(block)))
    if stated := _statement(session, samples):
        standards.append(stated)
    if not standards:
        findings.note(
            "the validator is not audited: there is no contract, and no rule was read from a statement"
        )
        return
    messages = list(_layout_holes(session, validators, standards[0], samples))
    if legality.check_hook and (breach := session.pool.call(_accepted_despite_check, legality)):
        messages.append(
            f"the validator does not check what {legality.check_hook.title} does: {_example(breach)}"
        )
    for standard in standards:
        # A statement mostly says again what the contract says.
        known = {one.title.lower() for one in standards[0].demands} if standard is not standards[0] else set()
        demands = [one for one in standard.demands if one.title.lower() not in known]
        messages[:0] = _disagreements(session, validators, replace(standard, demands=demands), samples)
    findings.first_few("warning", messages, most=_MOST_FINDINGS)


def _disagreements(
    session: Session, validators: Legality, standard: _Standard, samples: Sequence[bytes]
) -> Iterator[str]:
    demands, contract = standard.demands, standard.contract
    session.report("auditing the validator", detail=f"against the {standard.name}")

    def source_of(demand: Demand) -> str:
        quote = standard.quotes.get(demand.title)
        return (
            f'from the statement\'s "{clip(quote, 100)}"' if quote else f"which the {standard.name} demands"
        )

    jobs = ((validators, contract, demand, samples) for demand in demands)
    breaches = list(session.pool.map(accepted_breach, jobs))
    for demand, breach in zip(demands, breaches, strict=True):
        if breach:
            yield f"the validator does not check {demand.title}, {source_of(demand)}: {_example(breach)}"
    hints = sorted({number for _, text in sources_of_validators(validators) for number in numbers_in(text)})
    bounds = [
        one for one, breach in zip(demands, breaches, strict=True) if one.limit is not None and not breach
    ]
    refusals = session.pool.map(refused_bound, ((validators, contract, bound, hints) for bound in bounds))
    for bound, refusal in zip(bounds, refusals, strict=True):
        if refusal:
            name, quote = _subject(bound), standard.quotes.get(bound.title)
            yield (
                f"the validator and the {standard.name} disagree on a bound: the {standard.name} has "
                + (f'"{clip(quote, 100)}"' if quote else bound.title)
                + f", and the validator accepts {name}={number_text(refusal.accepted)} "
                f"but not {name}={number_text(refusal.refused)} ({clip(refusal.message, 200)})"
            )


def _subject(bound: Demand) -> str:
    return "cases" if bound.subject == CASES else next(iter(bound.pins))


def _example(breach: Breach) -> str:
    shown = f"`{on_one_line(breach.data)}`" if len(breach.data) <= _SHOWN_BYTES else keep_input(breach.data)
    return f"it accepts {shown} ({breach.cause})"


def _layout_holes(
    session: Session, validators: Legality, standard: _Standard, samples: Sequence[bytes]
) -> Iterator[str]:
    """Tests with a line or a value too few or too many. One example is enough for each."""
    for fault, edit in {
        "a missing line": _less_a_line,
        "a missing value": _less_a_value,
        "a value too many": _plus_a_value,
        "more after the end of the input": _plus_a_line,
    }.items():
        edited = (
            b"".join(lines)
            for data in samples[:_EDITED_TESTS]
            for lines in edit(data.splitlines(keepends=True))
        )
        for data in filter(bytes.strip, edited):
            cause = cause_against(standard.contract, data)
            if cause and not session.pool.call(_is_refused, validators, data):
                yield f"the validator does not notice {fault}: {_example(Breach(data, cause))}"
                break


def _less_a_line(lines: list[bytes]) -> Iterator[list[bytes]]:
    yield lines[: max((at for at, line in enumerate(lines) if line.strip()), default=0)]


def _plus_a_line(lines: list[bytes]) -> Iterator[list[bytes]]:
    yield [*lines, *[line for line in lines if line.strip()][-1:]]


def _less_a_value(lines: list[bytes]) -> Iterator[list[bytes]]:
    for at in _some_lines(lines):
        if (words := lines[at].split())[1:]:
            yield [*lines[:at], b" ".join(words[:-1]) + b"\n", *lines[at + 1 :]]


def _plus_a_value(lines: list[bytes]) -> Iterator[list[bytes]]:
    for at in _some_lines(lines):
        if words := lines[at].split():
            yield [*lines[:at], b" ".join([*words, words[-1]]) + b"\n", *lines[at + 1 :]]


def _some_lines(lines: list[bytes]) -> list[int]:
    """The places of the first few and the last."""
    return [at for at in range(len(lines)) if at < _EDITED_LINES or at == len(lines) - 1]


def _is_refused(context: WorkerContext, validators: Legality, data: bytes) -> bool:
    return validators.validators_objection(context.warm(), data, hasty=True) is not None


def _accepted_despite_check(context: WorkerContext, legality: Legality) -> Breach | None:
    """A small input that only the contract's `check` forbids, if the validators accept one."""
    contract = legality.contract
    assert contract
    try:
        files = [
            generate(contract, Random(seed), size=2 + seed % 4, cases=max(contract.min_cases, 1))
            for seed in range(_CHECKED_DRAWS)
        ]
    except UsageError:
        return None
    causes = legality.causes([cases[0] for cases in files])
    breaches = [
        Breach(write(contract, cases), cause) for cases, cause in zip(files, causes, strict=True) if cause
    ]
    breaches.sort(key=lambda one: len(one.data))
    return next((one for one in breaches[:_TRIED] if not _is_refused(context, legality, one.data)), None)


def _statement(session: Session, samples: Sequence[bytes]) -> _Standard | None:
    """What the statement demands. It is read beside the samples alone, since other tests may break it."""
    tests = legal_tests(session.problem)
    for examples in filter(None, (list(filter(is_sample, tests)), tests)):
        view = session.in_silence().seeing(replace(session.problem, tests=tuple(examples), input=None))
        inference = Inference(view, Legality(None, None, (), ()))
        if inference.documents.statement is None:
            return None
        contract = inference.conclude(None, {}).contract
        if inference.draft and contract and all(_has_layout(contract, data) for data in samples):
            return _stated_in(inference.draft)
    return None


def _has_layout(contract: Contract, data: bytes) -> bool:
    try:
        clean(contract, data)
    except InputError:
        return False
    return True


def _stated_in(draft: Draft) -> _Standard | None:
    block: Block = parse_yaml(spec_text(draft).encode(), "").fields()["input"].plain()  # type: ignore[assignment]
    stated, quotes, demands = stated_parts(draft), {}, []
    for demand in demands_of(block):
        subject = "" if demand.subject == CASES else demand.subject
        if (quote := stated.get((subject, demand.part))) is not None:
            demands.append(demand)
            quotes[demand.title] = quote
    return _Standard("statement", compiled(block), demands, quotes) if demands else None
