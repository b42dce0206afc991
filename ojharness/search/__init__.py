"""Finding an input on which a program fails, and making it small.

There are two ways in. `find` searches for a counterexample, and `reduce` shrinks a known one. A `Crowd`
(`crowd.py`) and `reduce_each` do the same for many programs at once. All take a
`SearchSetup`. It holds the *oracle*, the program that gives the answers; the *witnesses*, further right
solutions that must agree with it; and the *legality*, which says what inputs count. That is a contract, with
its Python `check` and the problem's validator programs. Where no contract is written, the setup infers one.

How an input travels
--------------------

    source --Candidate--> scheduler --> a worker makes it --> screened --> a worker runs both programs
      ^                                                                             |
      +----------- corpus <-- the scheduler takes each Observation in order <-------+
                                           | a failure
                              run again, cold   --> reduced --> Counterexample

- A *source* (`sources/`) proposes candidates. A *candidate* is a function that makes one input, and its
  `Origin`, which says how such inputs are treated.
- The *scheduler* gives each source its `share` of the time, and less while its inputs are illegal or repeats.
  `Costs` says what an input took, and an `Agreement` how often the validators must see that source's. It
  screens out an input that has been tried, or that the `OracleLimits` say is too much.
- The *corpus* is what all sources share: the stored tests, small inputs that passed, and the *shapes* (such
  as a path or a sorted list, at any size) that were legal or slow. So one source can build on another's.
- `phases.py` has the order: the counterexamples of the `History`, small stored tests, a first look with the
  small sources alone, and then large stored tests in turn with all sources. `TimeAllowed` bounds it all.
  The generators of a package's script are sources too, unless the search is for a student's feedback.
  `reduction/` explains shrinking, and `tuning.py` has every threshold.

Where legality is a guess
-------------------------

With no validator, and bounds that nobody stated, the setup has a `Caution`. Its *envelope* is all that the
tests have in common, and an *assumption* is a way to go beyond that. `steps.py` makes ever bolder lists of
assumptions. Each gives a contract, with sources of its own. A failure is then held to three things:
`cross_checks.py` looks for signs that its input is illegal, `reduction/assuming.py` shrinks it toward fewer
assumptions, and `leads.py` sets it aside if those that are left are far-fetched.

What always holds
-----------------

- A counterexample is confirmed by a *cold* run, in a fresh process, and is legal as far as can be told.
- No input is run twice, apart from stored tests and those of a generator that lists its inputs.
- Workers only report what they saw. The main process decides, in the order of the proposals. So the same seed
  and number of files give the same search, however many workers there are. Only under a budget of time are
  the costs of large and slow inputs measured, and those inputs overtaken by small ones.

Adding a source
---------------

1. Subclass `InputSource` in a new file of `sources/`. This one doubles a line of a known input:

       from functools import partial
       from random import Random

       from ojharness.base.blobs import Blob
       from ojharness.judging.context import WorkerContext
       from ojharness.judging.legality import Legality
       from ojharness.search.candidate import Candidate, InputSource, Origin
       from ojharness.search.corpus import Corpus
       from ojharness.suites.inputs.generators import GeneratedFile
       from ojharness.suites.inputs.variation import checked_file

       class DoubledLines(InputSource):
           share = 0.1  # The small sources have about 1 between them.

           def __init__(self, legality: Legality, corpus: Corpus, seed: int) -> None:
               self._origin, self._corpus = Origin("a doubled line", legality), corpus
               self._rng = Random(f"{seed} doubled")

           def propose(self) -> Candidate | None:
               parent = self._corpus.pick_passed(self._rng) or self._corpus.pick_test(self._rng)
               if parent is None:
                   return None  # It is asked again later.
               make = partial(_doubled, self._origin.legality, parent, self._rng.getrandbits(32))
               return Candidate(make, self._origin)

       def _doubled(legality: Legality, parent: Blob, seed: int, context: WorkerContext) -> GeneratedFile:
           lines = parent.read().splitlines(keepends=True)
           at = Random(seed).randrange(len(lines))
           return checked_file(legality, b"".join(lines[: at + 1] + lines[at:]))

   `propose` runs in the main process: keep it quick, and let it depend only on its seed, the corpus and
   what it has observed. The work goes into `make`, which a worker calls with its context, so it must pickle.
2. Let `make` end in `checked_file`, which raises `Refused` for an input that breaks the contract or its
   check. Raise that yourself if there is nothing to make; it is beside `GeneratedFile`. The search runs the
   validators itself. Refusals cost a source most of its turns, so keep to `legality.contract` where you can:
   `read` and `write` of `ojharness.contract` turn bytes into parsed cases and back.
3. To learn from results, propose `Candidate(make, origin, tag=...)`, and override
   `observe(self, candidate, seen)`. It gets each of its own candidates back in order, some proposals later.
   `seen.was_judged` says that the input was new and legal, and `seen.data` and `seen.answer` then hold it.
   Otherwise `seen.outcome` says why not, such as `Outcome.REPEAT`. Only `candidate.tag` tells what it was.
4. List it at the end of `small_sources` in `sources/__init__.py`. Searches get that far with an oracle and a
   contract, written or inferred, unless they have `--generator`, a pin or `--slowest`. A source of large
   inputs goes in `large_sources`, with `needs_answer=False` in its origin. For a guessed contract, both
   lists are in `sources/stepped.py`. One that `sources/rare.py` lists gets to both kinds of search.
5. Try it alone on a planted fault, as the last test of `tests/search/test_sources.py` does. Then see whether
   it earns its share: `make quality FLAGS='--against ../a-checkout-without-it'`.
"""

from ojharness.search.counterexample import Counterexample, SearchState
from ojharness.search.finding import find
from ojharness.search.matchup import Goal
from ojharness.search.plan import Plan
from ojharness.search.reducing import FailingInput, reduce, reduce_each
from ojharness.search.setup import SearchSetup
from ojharness.search.tally import Budget

__all__ = [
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
