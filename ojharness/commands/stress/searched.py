"""The ranges that a search really tried."""

from decimal import Decimal
from typing import Any

from ojharness.contract.generate.spans import Spans, extend
from ojharness.search.counterexample import SearchState
from ojharness.search.setup import SearchSetup
from ojharness.suites.inputs.measuring import spans_of_text

_MOST_BYTES = 8 << 20  # A larger input is not read for the sake of a report.


def ranges_of(setup: SearchSetup, state: SearchState, given: bytes) -> dict[str, Any]:
    """The fields of a result that tell of them. `given` is an input that was judged outside any search."""
    spans = _spans_judged(setup, state, given)
    return {"searched": {name: f"{Decimal(low):f}..{Decimal(high):f}" for name, (low, high) in spans.items()}}


def _spans_judged(setup: SearchSetup, state: SearchState, given: bytes) -> Spans:
    tallies = [state.replays, *([state.scheduler.tally] if state.scheduler else [])]
    spans: Spans = {}
    for tally in tallies:
        extend(spans, tally.spans)
    unmeasured = [given, *(tally.largest_unmeasured for tally in tallies)]
    if state.best and state.best.blames_submission:
        unmeasured += [state.best.evidence.input, *([] if state.scheduler else [state.best.original])]
    if contract := setup.legality.contract:
        for data in dict.fromkeys(unmeasured):
            if 0 < len(data) <= _MOST_BYTES:
                extend(spans, spans_of_text(contract, data))
    return spans
