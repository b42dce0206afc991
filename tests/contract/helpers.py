"""One call for each tool, for the tests of single forms."""

from random import Random

import pytest

from ojharness.contract import InputError, read, write
from ojharness.contract.analysis.coverage import unreached_bounds
from ojharness.contract.edit.shrink.shrinker import shrink
from ojharness.contract.generate.generator import generate
from ojharness.errors import UsageError
from tests.contract.specs import contract_of


def parsed(spec, text, strict=True):
    return read(contract_of(spec), text.encode(), strict=strict)


def fault_in(spec, text, strict=True):
    with pytest.raises(InputError) as caught:
        parsed(spec, text, strict)
    return f"{caught.value.line}:{caught.value.column}: {caught.value}"


def refusal_of(spec):
    with pytest.raises(UsageError, match=r"^spec.yaml:\d+:\d+: ") as caught:
        contract_of(spec)
    return str(caught.value)


def drawn(spec, files=1, **options):
    """The cases of some generated files, each of which is legal."""
    contract, found = contract_of(spec), []
    for seed in range(files):
        cases = generate(contract, Random(seed), **options)
        assert read(contract, write(contract, cases), strict=True) == cases
        found += cases
    return found


def smallest(spec, is_bad, seed=0, **options):
    """What the first generated file with a bad case shrinks to."""
    contract, rng = contract_of(spec), Random(seed)
    files = (generate(contract, rng, **{"size": 12} | options) for _ in range(2000))
    cases = next(cases for cases in files if any(map(is_bad, cases)))
    result = shrink(contract, cases, lambda data: any(map(is_bad, read(contract, data, strict=True))))
    return write(contract, result.cases).decode()


def unreached(spec, *texts):
    return unreached_bounds(contract_of(spec), [parsed(spec, text) for text in texts])
