"""New inputs from the generators of a package's script. They keep promises that no contract states."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.text import count_of
from ojharness.errors import JudgeFault, MachineFault
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality
from ojharness.search.candidate import VALIDATOR, Candidate, InputSource, Observation, Origin
from ojharness.search.tuning import TUNING
from ojharness.suites.inputs.generators import GeneratedFile, GeneratorCall, Refused
from ojharness.suites.inputs.make_file import make_file

_GENERATOR = "the package's generator"  # As a refuser.


class _Command(Struct):
    """One call, and how it has fared."""

    call: GeneratorCall
    origin: Origin
    turn: float  # The one with the earliest is next.
    proposed: int = 0
    has_run: bool = False  # Whether it has ended well with some new seed.
    judged: int = 0
    misses: int = 0  # In a row.

    @property
    def is_ready(self) -> bool:
        """Another seed may make it crash or hang, so it gets more only if its first run ends well."""
        is_on_trial = not self.has_run and self.proposed > 0
        return not is_on_trial and self.misses < TUNING.most_refusals


class ScriptDraws(InputSource):
    """Calls some commands, whose tests are all small or all `large`. Each gets about as many bytes."""

    is_small = False  # A generator may have yet to be compiled.

    def __init__(self, calls: Sequence[GeneratorCall], legality: Legality, seed: int, *, large: bool) -> None:
        self.share, self._seed = TUNING.large_script_share if large else TUNING.script_share, seed
        # Where validators vouch for other inputs, a quick find need not wait for a generator's compiler.
        self.delay = TUNING.script_delay if legality.validators and not large else 0
        self._commands = [
            _Command(
                _hurried(replace(call, legality=legality), large),
                Origin(call.title, legality, is_ours=False, needs_answer=not large),
                _cost_of(call),
            )
            for call in calls
        ]
        self._kind = "large" if large else "small"

    def propose(self) -> Candidate | None:
        ready = (one for one in self._commands if one.is_ready)
        if (command := min(ready, key=lambda one: one.turn, default=None)) is None:
            return None
        command.proposed += 1
        command.turn += _cost_of(command.call) * (1 + command.misses)
        seed = command.call.seed_for(self._seed, command.proposed)
        return Candidate(partial(_legal_file, command.call, seed), command.origin, tag=command)

    def observe(self, candidate: Candidate, seen: Observation) -> None:
        command: _Command = candidate.tag
        command.has_run |= seen.refuser != _GENERATOR
        command.judged += seen.was_judged
        command.misses = 0 if seen.was_judged else command.misses + 1

    def notes(self) -> list[str]:
        if not (files := sum(one.judged for one in self._commands)):
            return []
        return [f"with new seeds, the package's own generators made {count_of(files, f'{self._kind} file')}"]


def _cost_of(call: GeneratorCall) -> float:
    return 1 + call.usual_bytes / TUNING.tiny_bytes


def _hurried(call: GeneratorCall, large: bool) -> GeneratorCall:
    """With limits that stop it soon where it takes its seed for a size."""
    assert call.line
    seconds = TUNING.large_script_s if large else TUNING.script_s
    most_bytes = TUNING.large_script_bytes if large else TUNING.script_bytes
    limits = replace(call.line.limits, time_s=seconds, output_bytes=max(most_bytes, 2 * call.usual_bytes))
    return replace(call, line=replace(call.line, limits=limits))


def _legal_file(call: GeneratorCall, seed: int, context: WorkerContext) -> GeneratedFile:
    """Its author has vouched only for the seeds of the tests, so a failure with another is nobody's fault."""
    try:
        made = make_file(context, call, seed, 0)
        assert made
        objection = call.legality.contracts_objection(made.data, strict=True)
        objection = objection or call.legality.validators_objection(context, made.data, hasty=True)
    except MachineFault:
        raise
    except JudgeFault as fault:
        raise Refused(_GENERATOR, str(fault)) from None
    if objection:
        raise Refused(VALIDATOR, objection.message)
    return made
