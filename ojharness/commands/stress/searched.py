"""The ranges that a search really tried, and what would widen them."""

from decimal import Decimal
from typing import Any

from ojharness.contract.generate.spans import Spans, extend
from ojharness.results import Widening
from ojharness.search.counterexample import SearchState
from ojharness.search.setup import SearchSetup
from ojharness.suites.inputs.measuring import spans_of_text

_MOST_BYTES = 8 << 20  # A larger input is not read for the sake of a report.
_HURRIED_BYTES = 1 << 20  # Nor, after Ctrl-C, is one larger than this.


def ranges_of(setup: SearchSetup, state: SearchState, given: bytes) -> dict[str, Any]:
    """The fields of a result that tell of them. `given` is an input that was judged outside any search."""
    spans = _spans_judged(setup, state, given)
    searched = {name: f"{Decimal(low):f}..{Decimal(high):f}" for name, (low, high) in spans.items()}
    return {"searched": searched, "widen": None if state.best else _widening(setup, state, spans)}


def _widening(setup: SearchSetup, state: SearchState, spans: Spans) -> Widening | None:
    """What to pass for wider ranges, where we made the inputs by a contract that nothing checks."""
    draft = setup.inference.draft if setup.inference else None
    own_calls = [call for call in state.generators if call.is_blind]
    if not (draft and own_calls) or setup.legality.validators:
        return None
    from ojharness.commands.stress.widening import widening_of

    return widening_of(draft, spans, dict(own_calls[0].args), setup.problem.constraints)


def _spans_judged(setup: SearchSetup, state: SearchState, given: bytes) -> Spans:
    tallies = [state.replays, *([state.scheduler.tally] if state.scheduler else [])]
    spans: Spans = {}
    for tally in tallies:
        extend(spans, tally.spans)
    unmeasured = [given, *(tally.largest_unmeasured for tally in tallies)]
    if state.best and state.best.blames_submission:
        unmeasured += [state.best.evidence.input, *([] if state.scheduler else [state.best.original])]
    most_bytes = _HURRIED_BYTES if state.was_interrupted else _MOST_BYTES
    for data in dict.fromkeys(unmeasured):
        if 0 < len(data) <= most_bytes and (contract := setup.contract_for(data)):
            extend(spans, spans_of_text(contract, data))
    return spans
