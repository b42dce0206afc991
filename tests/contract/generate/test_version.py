"""The bytes that this version of the generator gives.

`python -m tests.contract.generate.test_version` records them, once the version has been raised.
"""

import hashlib
import json
from pathlib import Path
from random import Random

import pytest

from ojharness.contract import write
from ojharness.contract.generate.generator import generate
from ojharness.contract.generate.shapes.generator import generate_shaped
from ojharness.contract.generate.shapes.recipe import Recipe
from ojharness.contract.generate.shapes.subjects import subjects_of
from ojharness.contract.generate.version import GENERATOR_VERSION
from tests.contract.generate.test_policy import SELDOM_MET
from tests.contract.specs import FORMATS, contract_of
from tests.contract.test_promises import PROMISES, spec

RECORD = Path(__file__).with_name("version.json")

SPECS = {name: name for name in FORMATS}
SPECS |= {f"promise: {name}": text for name, (text, *_) in PROMISES.items()}
SPECS |= {rule: spec(*layout, rule) for layout, rule in SELDOM_MET}
SHAPED = ("array", "tree", "weighted graph", "queries", "a maze", "strings with a total length")
LARGE = {
    "array": {"n": "60000"},
    "tree": {"n": "60000"},
    "weighted graph": {"n": "400", "m": "50000"},
}


def files_of(kind, name):
    contract = contract_of(SPECS[name])
    if kind == "small":
        for seed, (size, magnitude) in enumerate([(3, 2), (8, None), (30, None)] * 2):
            cases = generate(contract, Random(seed), size=size, magnitude=magnitude, cases=1)
            yield write(contract, cases)
    elif kind == "large":
        for seed in range(2):
            yield write(contract, generate(contract, Random(seed), cases=1, pins=LARGE[name]))
    else:
        for subject in subjects_of(contract):
            for shape in subject.shapes:
                recipe = Recipe(((subject.name, shape),), size=12)
                yield write(contract, generate_shaped(contract, Random(0), recipe, pins={}))


DRAWS = [*(("small", name) for name in SPECS), *(("large", name) for name in LARGE)]
DRAWS += [("shaped", name) for name in SHAPED]


def digest_of(kind, name):
    return hashlib.sha256(b"\0".join(files_of(kind, name))).hexdigest()[:16]


@pytest.mark.parametrize(("kind", "name"), DRAWS)
def test_a_seed_gives_the_same_bytes_within_a_version(kind, name):
    record = json.loads(RECORD.read_text())
    how = "run `python -m tests.contract.generate.test_version`"
    assert record["version"] == GENERATOR_VERSION and f"{kind} {name}" in record["digests"], how
    assert digest_of(kind, name) == record["digests"][f"{kind} {name}"], (
        "A seed gives other bytes, which would make every built suite stale. If that is meant, raise "
        f"GENERATOR_VERSION in ojharness/contract/generate/version.py, say so in CHANGELOG.md, and {how}."
    )


def record_digests():
    """It adds new draws, and replaces old ones only for a new version."""
    digests = {f"{kind} {name}": digest_of(kind, name) for kind, name in DRAWS}
    if RECORD.exists() and (old := json.loads(RECORD.read_text()))["version"] == GENERATOR_VERSION:
        digests |= old["digests"]
    RECORD.write_text(json.dumps({"version": GENERATOR_VERSION, "digests": digests}, indent=1) + "\n")


if __name__ == "__main__":
    record_digests()
