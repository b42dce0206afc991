"""Whether a package's validators can vouch for new inputs. This runs in a worker."""

import contextlib
from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.errors import JudgeFault
from ojharness.execution.toolchains import MissingToolchain
from ojharness.judging.context import WorkerContext
from ojharness.judging.legality import Legality

_NONSENSE = b"\x01 ?\n\n\n-- \x7f\n"


def trusted_validators(
    context: WorkerContext, legality: Legality, legal: Sequence[bytes]
) -> tuple[Legality, list[str]]:
    """Without those that do not run, refuse all the `legal` inputs or accept nonsense; and why they went."""
    kept, notes = [], []
    context = context.warm()
    for validator in legality.validators:
        alone = replace(legality, validators=(validator,))
        try:
            objections = (alone.validators_objection(context, data) for data in legal)
            if (first := next(objections, None)) and all(objections):
                notes.append(f"{first.message}, on a stored test; it is set aside")
            else:
                kept.append(validator)
        except (JudgeFault, MissingToolchain) as fault:
            reason = str(fault).partition("\n")[0].rstrip(":")
            notes.append(f"{reason}; it is set aside")
    legality = replace(legality, validators=tuple(kept))
    try:
        if kept and legality.validators_objection(context, _NONSENSE, hasty=True) is None:
            notes.append(f"the validator {kept[0].source.path} accepts nonsense, so it vouches for nothing")
            legality = replace(legality, validators=())
    except JudgeFault:
        pass  # Choking on it is one way to refuse it.
    return legality, notes


def with_general_group(context: WorkerContext, legality: Legality, legal: Sequence[bytes]) -> Legality:
    """With one group alone, if that takes inputs from all the groups: a refusal then costs a single run."""
    for group in legality.groups:
        alone = replace(legality, groups=(group,))
        with contextlib.suppress(JudgeFault):
            if legal and not any(alone.validators_objection(context.warm(), data) for data in legal):
                return alone
    return legality
