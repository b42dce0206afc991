"""Files from the functions of a problem's generators.py, which give cases or text. This runs in a host."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from ojharness.base.text import clip, count_of
from ojharness.contract import Case, Contract, InputError, write
from ojharness.contract.generate.generator import fit, require_room_for
from ojharness.errors import JudgeError, JudgeFault, UsageError
from ojharness.model import PythonModule
from ojharness.problems.hooks.modules import fault, load
from ojharness.suites.inputs.generators import GeneratedFile, GeneratorCall, Scale, typed_argument

_MOST_CASES = 1000  # In a file whose contract allows more, unless their number is given.
_FILE_BYTES = 100_000

# For each finite generator: the number of its next file, and its files from there on.
_walks: dict[object, tuple[int, Iterator[GeneratedFile | list[Case]]]] = {}


def function_file(
    module: PythonModule, call: GeneratorCall, seed: int, index: int, scale: Scale
) -> GeneratedFile | None:
    """As `make_file`, for a generator function."""
    try:
        if call.finite:
            return _finite_file(module, call, index)
        return _random_file(module, call, Random(seed), scale)
    except InputError as error:
        raise call.misfit(error) from None
    except JudgeError:
        raise
    except (Exception, SystemExit) as error:
        if call.args and isinstance(error, ValueError):
            raise UsageError(f"{call.title} refuses {' '.join(map('='.join, call.args))}: {error}") from None
        raise fault(module, call.title, error) from error


def _random_file(module: PythonModule, call: GeneratorCall, rng: Random, scale: Scale) -> GeneratedFile:
    """Calls the function until the file is full."""
    function, contract = getattr(load(module), call.name), call.legality.contract
    args = {name: typed_argument(text) for name, text in call.args}
    if call.sized and scale.share is not None:
        args["size"] = scale.share
    first = function(rng, **args)
    if isinstance(first, str | bytes) or contract is None:
        return _as_text(call, first)
    cases = _as_cases(call, first)
    wanted = _cases_wanted(contract, call, cases[0])
    if contract.header and call.cases is None:
        wanted = max(wanted, len(cases))  # The cases of one call belong with its header.
    wanted = min(wanted, scale.most_cases or wanted)
    may_not_fit = contract.frame.totals or contract.header
    while len(cases) < wanted and (not may_not_fit or fit(contract, cases) == len(cases)):
        more = range(max(1, min(len(cases), wanted - len(cases))) if may_not_fit else 1)
        cases += [case for _ in more for case in _as_cases(call, function(rng, **args))]
    cases = cases[: max(1, min(wanted, fit(contract, cases)))]
    if call.cases and len(cases) < call.cases and not call.fills:
        limit = "under one header" if contract.header else "the contract's totals"
        raise UsageError(
            f"only {count_of(len(cases), 'case')} from {call.name} fit {limit}, not {call.cases}"
        )
    return GeneratedFile(write(contract, cases), len(cases))


def _finite_file(module: PythonModule, call: GeneratorCall, index: int) -> GeneratedFile | None:
    """Each host walks the generator once, and passes over the files that others take."""
    key = module.key, call.name, call.cases, call.legality.contract
    position, files = _walks.pop(key, (index + 1, iter(())))
    if position > index:
        position, files = 0, _packed(module, call)
    found = next(islice(files, index - position, None), None)
    _walks[key] = index + 1, files
    if found is None or isinstance(found, GeneratedFile):
        return found
    assert call.legality.contract
    return GeneratedFile(write(call.legality.contract, found), len(found))


def _packed(module: PythonModule, call: GeneratorCall) -> Iterator[GeneratedFile | list[Case]]:
    """A finite generator's files. Their cases are left unwritten, since most are passed over."""
    contract, wanted = call.legality.contract, 0
    held: list[Case] = []
    for item in getattr(load(module), call.name)():
        if isinstance(item, str | bytes) or contract is None:
            yield _as_text(call, item)
            continue
        held += _as_cases(call, item)
        wanted = wanted or _cases_wanted(contract, call, held[0])
        while len(held) >= wanted:
            yield _take_file(contract, held, wanted)
    while contract and held:
        yield _take_file(contract, held, wanted)


def _cases_wanted(contract: Contract, call: GeneratorCall, example: Case) -> int:
    least, most = contract.min_cases, contract.max_cases
    if call.cases is not None:
        require_room_for(contract, call.cases)
        return call.cases
    if most is not None and most <= 100:
        return most
    return max(
        least, 1, min(most or _MOST_CASES, _MOST_CASES, _FILE_BYTES // len(write(contract, [example])))
    )


def _take_file(contract: Contract, held: list[Case], wanted: int) -> list[Case]:
    cases = held[: max(1, fit(contract, held[:wanted]))]
    del held[: len(cases)]
    return cases + cases[-1:] * (contract.min_cases - len(cases))


def _as_cases(call: GeneratorCall, returned: Any) -> list[Case]:
    if isinstance(returned, dict):
        return [returned]
    cases = list(islice(returned, 100 * _MOST_CASES)) if isinstance(returned, list | tuple | Iterator) else []
    if not cases:
        raise JudgeFault(f"{call.title} returned {clip(repr(returned), 40)}, not a case or a list of cases")
    contract = call.legality.contract
    if contract and contract.header and all(isinstance(case, dict) for case in cases):
        return [contract.header_of(cases[0]) | case for case in cases]  # Any of them may begin a file.
    return cases


def _as_text(call: GeneratorCall, returned: object) -> GeneratedFile:
    if not isinstance(returned, str | bytes):
        raise JudgeFault(f"{call.title} must return a file's text, since the spec has no `lines`")
    return GeneratedFile(call.legality.as_fed(returned.encode() if isinstance(returned, str) else returned))
