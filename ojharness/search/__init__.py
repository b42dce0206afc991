"""Finding an input on which a program fails, and making it small.

There are two ways in. `find` searches for a counterexample, and `reduce` shrinks a known one. Both take a
`SearchSetup`: the oracle that gives the answers, the witnesses that must agree with it, and the legality that
says which inputs count. Where no contract is written, the setup infers one on first use.

How an input travels
--------------------

    source --Candidate--> scheduler --> a worker makes it --> screened --> a worker runs both programs
      ^                                                                             |
      +----------- corpus <-- the scheduler takes each Observation in order <-------+
                                           | a failure
                              upheld by cold runs --> reduced --> Counterexample

- A *source* (`sources/`) proposes candidates. A *candidate* is a function that makes one input, and its
  `Origin`, which says how such inputs are treated.
- The *scheduler* gives each source its `share` of the runs, and less while its inputs are large, illegal or
  repeats. It screens out an input that has been tried, or that the `OracleLimits` say is too much.
- The *corpus* is what all sources share: the stored tests, small inputs that passed, and the shapes that
  were legal or slow. So what one source finds can seed another.
- `finding.py` has the order: small stored tests, a first look with the small sources, large stored tests,
  and then all sources together. `reduction/` explains shrinking, and `tuning.py` has every threshold.

What always holds
-----------------

- A counterexample is confirmed by a cold run, and is legal as far as the setup's legality can tell.
- No input is run twice, apart from stored tests and a finite generator's files.
- Workers only report what they saw. The main process decides, in the order of the proposals. So the same seed
  and number of files give the same search, however many workers there are.

Adding a source
---------------

1. Subclass `InputSource` in a new file of `sources/`. This one doubles a line of a known input:

       class DoubledLines(InputSource):
           share = 0.1  # The small sources have about 1 between them.

           def __init__(self, legality: Legality, corpus: Corpus, seed: int) -> None:
               self._origin, self._corpus = Origin("a doubled line", legality), corpus
               self._rng = Random(f"{seed} doubled")

           def propose(self) -> Candidate | None:
               parent = self._corpus.pick_seed(self._rng) or self._corpus.pick_test(self._rng)
               if parent is None:
                   return None  # It is asked again later.
               make = partial(_doubled, self._origin.legality, parent, self._rng.getrandbits(32))
               return Candidate(make, self._origin)

       def _doubled(legality: Legality, parent: Blob, seed: int, context: WorkerContext) -> GeneratedFile:
           lines = parent.read().splitlines(keepends=True)
           at = Random(seed).randrange(len(lines))
           return checked_file(legality, b"".join(lines[: at + 1] + lines[at:]))

   `InputSource`, `Candidate` and `Origin` are in `candidate.py`. `propose` runs in the main process: keep it
   quick, and let it depend only on its seed, the corpus and what it has observed. The work goes into `make`,
   which a worker calls with its context, so it must pickle.
2. Let `make` end in `checked_file`, of `suites/inputs/variation.py`. It raises `Refused` for an input that
   breaks the contract or its check, and the search drops that input. The validators are asked for you. To
   work on parsed cases, `read` and `write` them with `ojharness.contract` and `legality.contract`.
3. To learn from results, override `observe`. It gets each of the source's own candidates back, with its
   `tag`, the input, the answer and the outcome.
4. List it at the end of `small_sources` in `sources/__init__.py`. One whose inputs are large goes in
   `large_sources`, with `needs_answer=False` in its origin.
5. Test it as `tests/search/test_sources.py` does, and see whether it earns its share:
   `make quality FLAGS='--against ../a-checkout-without-it'`.
"""

from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.finding import find
from ojharness.search.matchup import Goal
from ojharness.search.plan import SHRINK_S, Plan
from ojharness.search.reducing import FailingInput, reduce, reduce_each
from ojharness.search.setup import SearchSetup
from ojharness.search.tally import Budget

__all__ = [
    "SHRINK_S",
    "Budget",
    "Counterexample",
    "FailingInput",
    "Goal",
    "Plan",
    "SearchSetup",
    "SearchState",
    "find",
    "reduce",
    "reduce_each",
]
