"""Making one input file from a recipe and a seed. This runs in a worker."""

from __future__ import annotations

import contextlib
import re
import signal
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ojharness.base.text import clip, count_of
from ojharness.base.units import show_seconds
from ojharness.errors import JudgeError, JudgeFault, UsageError
from ojharness.generation.generators import GeneratorCall
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import as_fed, check_of, objection_to
from ojharness.judging.rulings import rule_on_ending
from ojharness.model import Problem, Source

if TYPE_CHECKING:
    from ojharness.contract import Case

_MOST_CASES = 1000  # In a file whose contract allows more, unless their number is given.
_FILE_BYTES = 100_000


class Scale(Struct, frozen=True):
    """How large a search wants a file to be."""

    size: int | None = None  # Caps for the contract's generator.
    magnitude: int | None = None
    share: float | None = None  # The `size` of a generator function.
    one_case: bool = False
    most_cases: int | None = None


class GeneratedFile(Struct, frozen=True):
    data: bytes
    cases: Sequence[Case] = ()  # Where they are known without reading the file.


class IllegalInput(JudgeFault):
    pass


FULL_SCALE = Scale()


def make_file(
    context: WorkerContext,
    call: GeneratorCall,
    seed: int,
    index: int,
    scale: Scale = FULL_SCALE,
) -> GeneratedFile | None:
    """A finite generator gives its file number `index`, or None after its last. Others follow the seed."""
    if call.program:
        return GeneratedFile(_run_program(context, call.program, [str(seed), *map("=".join, call.args)]))
    with _guarding_generator(context.problem, call):
        if call.finite:
            return _finite_file(context, call, index)
        if call.is_function:
            return _call_function(context.problem, call, Random(seed), scale)
        return _from_contract(context.problem, call, Random(seed), scale)


def require_legal(context: WorkerContext, call: GeneratorCall, data: bytes) -> None:
    if objection := objection_to(context, data, advisory=call.advisory):
        raise IllegalInput(f"the generator {call.name} made an illegal input: {objection.at('input')}")


class _TooSlow(BaseException):
    """Not an Exception, so that no handler in a generator can swallow it."""


@contextlib.contextmanager
def _guarding_generator(problem: Problem, call: GeneratorCall) -> Iterator[None]:
    """Bounds the time of a generator in this process, and names it in whatever goes wrong."""
    from ojharness.contract import InputError

    def interrupt(*_: object) -> None:
        raise _TooSlow

    seconds = problem.helper_limits.time_s
    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    except _TooSlow:
        raise JudgeFault(
            f"the generator {call.name} took more than {show_seconds(seconds)} for one file"
        ) from None
    except InputError as error:
        raise JudgeFault(
            f"the generator {call.name} returned data that does not fit the contract: {error}"
        ) from None
    except JudgeError:
        raise
    except (Exception, SystemExit) as error:
        if not call.is_function or problem.generators is None:
            raise
        if call.args and isinstance(error, ValueError):
            raise UsageError(
                f"the generator {call.name} refuses {' '.join(map('='.join, call.args))}: {error}"
            ) from None
        raise problem.generators.fault(f"the generator {call.name}", error) from error
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _run_program(context: WorkerContext, program: Source, args: list[str]) -> bytes:
    runner = context.helper(program, "generator")
    stats, output = runner.run(b"", args)
    if ending := rule_on_ending(stats, runner.limits, program.language):
        last_words = clip(runner.build.last_words(stats.stderr), 200)
        message = f"the generator {program.path} failed on {' '.join(args)}: {ending.message}"
        raise JudgeFault(f"{message} ({last_words})" if last_words else message)
    return as_fed(context.problem, output.read())


def _from_contract(problem: Problem, call: GeneratorCall, rng: Random, scale: Scale) -> GeneratedFile:
    from ojharness.contract import write
    from ojharness.contract.generate.generator import generate
    from ojharness.contract.tree import Array, Field, descend

    contract, pins, size = problem.input, dict(call.args), scale.size
    assert contract
    if "size" in pins and not any(
        isinstance(node, Field | Array) and node.name == "size" for node in descend(contract.body)
    ):
        wanted = _typed(pins.pop("size"))
        if not isinstance(wanted, int) or wanted < 0:
            raise UsageError(
                f"size must be a whole number, the most for any count or length, and is {wanted}"
            )
        size = min(wanted, size or wanted)
    count = call.cases or (max(contract.min_cases, 1) if scale.one_case else None)
    check = None if call.advisory else check_of(problem)
    cases = generate(contract, rng, size=size, magnitude=scale.magnitude, cases=count, pins=pins, check=check)
    cases = cases[: scale.most_cases]
    return GeneratedFile(write(contract, cases), cases)


def _call_function(problem: Problem, call: GeneratorCall, rng: Random, scale: Scale) -> GeneratedFile:
    assert problem.generators
    function = getattr(problem.generators.load(), call.name)
    args = {name: _typed(text) for name, text in call.args}
    if call.sized and scale.share is not None:
        args["size"] = scale.share
    first = function(rng, **args)
    if isinstance(first, str | bytes) or problem.input is None:
        return _as_text(problem, call, first)
    from ojharness.contract import write
    from ojharness.contract.generate.generator import fit

    contract, cases = problem.input, _as_cases(call, first)
    wanted = _cases_wanted(problem, call, cases[0])
    wanted = min(wanted, scale.most_cases or wanted)
    while len(cases) < wanted and (not contract.frame.totals or fit(contract, cases) == len(cases)):
        more = range(max(1, min(len(cases), wanted - len(cases))) if contract.frame.totals else 1)
        cases += [case for _ in more for case in _as_cases(call, function(rng, **args))]
    cases = cases[: max(1, min(wanted, fit(contract, cases)))]
    if call.cases and len(cases) < call.cases:
        raise UsageError(
            f"only {count_of(len(cases), 'case')} from {call.name} "
            f"fit the contract's totals, not {call.cases}"
        )
    return GeneratedFile(write(contract, cases), cases)


def _cases_wanted(problem: Problem, call: GeneratorCall, example: Case) -> int:
    from ojharness.contract import write

    assert problem.input
    least, most = problem.input.min_cases, problem.input.max_cases
    if call.cases is not None:
        if call.cases < least or (most is not None and call.cases > most):
            allowed = (
                f"at least {least}" if most is None else str(most) if least == most else f"{least}..{most}"
            )
            raise UsageError(f"cannot generate {count_of(call.cases, 'case')}: a file holds {allowed}")
        return call.cases
    if most is not None and most <= 100:
        return most
    return max(
        least, 1, min(most or _MOST_CASES, _MOST_CASES, _FILE_BYTES // len(write(problem.input, [example])))
    )


def _finite_file(context: WorkerContext, call: GeneratorCall, index: int) -> GeneratedFile | None:
    """Each worker walks the generator once, and passes over the files that others take."""
    position, files = context.memo.pop(("finite", call.name, call.cases), (index + 1, iter(())))
    if position > index:
        position, files = 0, _packed(context.problem, call)
    found = next(islice(files, index - position, None), None)
    context.memo["finite", call.name, call.cases] = index + 1, files
    if found is None or isinstance(found, GeneratedFile):
        return found
    from ojharness.contract import write

    assert context.problem.input
    return GeneratedFile(write(context.problem.input, found), found)


def _packed(problem: Problem, call: GeneratorCall) -> Iterator[GeneratedFile | list[Case]]:
    assert problem.generators
    held: list[Case] = []
    wanted = 0
    for item in getattr(problem.generators.load(), call.name)():
        if isinstance(item, str | bytes) or problem.input is None:
            yield _as_text(problem, call, item)
            continue
        held += _as_cases(call, item)
        wanted = wanted or _cases_wanted(problem, call, held[0])
        while len(held) >= wanted:
            yield _take_file(problem, held, wanted)
    while held:
        yield _take_file(problem, held, wanted)


def _take_file(problem: Problem, held: list[Case], wanted: int) -> list[Case]:
    from ojharness.contract.generate.generator import fit

    assert problem.input
    cases = held[: max(1, fit(problem.input, held[:wanted]))]
    del held[: len(cases)]
    return cases + cases[-1:] * (problem.input.min_cases - len(cases))


def _as_cases(call: GeneratorCall, returned: Any) -> list[Case]:
    if isinstance(returned, dict):
        return [returned]
    cases = list(islice(returned, 100 * _MOST_CASES)) if isinstance(returned, list | tuple | Iterator) else []
    if not cases:
        raise JudgeFault(
            f"the generator {call.name} returned {clip(repr(returned), 40)}, not a case or a list of cases"
        )
    return cases


def _as_text(problem: Problem, call: GeneratorCall, returned: object) -> GeneratedFile:
    if not isinstance(returned, str | bytes):
        raise JudgeFault(
            f"the generator {call.name} must return a file's text, since the spec has no `lines`"
        )
    return GeneratedFile(as_fed(problem, returned.encode() if isinstance(returned, str) else returned))


def _typed(text: str) -> object:
    """A parameter as the generator expects it: `5` and `2e5` are ints, `0.5` a float, `true` a bool."""
    if re.fullmatch(r"-?[0-9]{1,100}([eE][0-9]{1,2})?", text):
        digits, _, power = text.lower().partition("e")
        return int(digits) * 10 ** int(power or 0)
    if re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE]-?[0-9]{1,2})?", text):
        return float(text)
    return {"true": True, "false": False}.get(text, text)
