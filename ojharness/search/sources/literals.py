"""Inputs that hold a number or a word which the programs or the statement spell out."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from random import Random

from ojharness.base.blobs import Blob
from ojharness.base.text import decode
from ojharness.contract import Case, Contract
from ojharness.contract.analysis.sizes import sizes_of
from ojharness.contract.edit.mutate.literals import Literal, neighbour_of, placings, with_literal
from ojharness.contract.generate.generator import generate
from ojharness.errors import UsageError
from ojharness.inference.sources.programs import literals_in_program, literals_in_statement
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.model import Prose, Source
from ojharness.search.candidate import Candidate, InputSource, Origin
from ojharness.search.corpus import Corpus
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratedFile
from ojharness.suites.inputs.variation import first_legal, small_cases

_Placing = tuple[str, Literal]


def literals_of(programs: Sequence[Source], statement: Prose | None) -> list[Literal]:
    """Each once, in the order of the texts."""
    found: list[Literal] = []
    for program in programs:
        has_hash_comments = program.language.family in ("python", "ruby")
        for _, blob in program.files:
            if blob.size <= TUNING.largest_own_source:
                found += literals_in_program(decode(blob.read()), has_hash_comments=has_hash_comments)
    if statement:
        found += literals_in_statement(
            "\n".join(one.text for one in statement.passages if one.kind != "block")
        )
    return list(dict.fromkeys(found))


class Literals(InputSource):
    """Puts each literal in each name that can hold it: first as it is, and then with its neighbours."""

    def __init__(
        self, legality: Legality, literals: Sequence[Literal], corpus: Corpus, seed: int, share: float
    ) -> None:
        assert legality.contract
        self._placings = placings(legality.contract, literals)[: TUNING.most_literals]
        self.share, self._corpus, self._rng = share, corpus, Random(f"{seed} literals")
        self._origin, self._turns = Origin("a literal of the programs or the statement", legality), count()

    def propose(self) -> Candidate | None:
        if not self._placings:
            return None
        rng, (lap, index) = self._rng, divmod(next(self._turns), len(self._placings))
        chosen = [self._placings[index]]
        while lap and rng.random() < TUNING.further_literal:
            chosen.insert(0, rng.choice(self._placings))
        for at, (name, literal) in enumerate(chosen):
            if lap and rng.getrandbits(1):
                chosen[at] = name, neighbour_of(literal, rng.choice(self._placings)[1], rng)
        parent = self._corpus.pick_any(rng)
        make = partial(_file_with, self._origin.legality, chosen, parent, rng.getrandbits(48))
        return Candidate(make, self._origin)


def _file_with(
    legality: Legality, chosen: list[_Placing], parent: Blob | None, seed: int, context: WorkerContext
) -> GeneratedFile:
    contract, rng = legality.contract, Random(seed)
    assert contract

    def planted() -> list[Case]:
        name, literal = chosen[-1]
        # A pin makes room for the literal, where an edit would be held back by the other values.
        is_drawn = isinstance(literal, int) and (name in sizes_of(contract).names or rng.random() < 0.3)
        cases = _drawn_with(contract, rng, name, literal) if is_drawn else []
        left = chosen[:-1] if cases else chosen
        cases = cases or small_cases(context, contract, parent, rng)
        for name, literal in left if cases else ():
            cases = with_literal(contract, cases, rng, name, literal)
        return cases

    return first_legal(legality, planted)


def _drawn_with(contract: Contract, rng: Random, name: str, literal: Literal) -> list[Case]:
    size, magnitude = rng.choice(TUNING.small_sizes), rng.choice(TUNING.magnitudes)
    cases, pins = max(contract.min_cases, 1), {name: str(literal)}
    try:
        return generate(contract, rng, size=size, magnitude=magnitude, cases=cases, pins=pins, tries=6)
    except UsageError:
        return []
