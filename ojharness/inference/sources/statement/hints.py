"""What a statement suggests outside its constraints. A hint that the samples refute is simply dropped."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.claims import Claim
from ojharness.inference.sources.statement.conditions import resolved
from ojharness.inference.sources.statement.formulas import is_constant
from ojharness.inference.sources.statement.names import Names, unnamed
from ojharness.inference.sources.statement.phrases import cue
from ojharness.inference.sources.statement.scope import Scope
from ojharness.inference.sources.statement.sentences import Sentence
from ojharness.inference.terms import Call, Term, call, names_in, term

_KINDS = ("letters", "one_of", "word", "graph", "permutation", "balanced", "distinct", "sorted", "prime")


def may_give_hints(sentence: Sentence) -> bool:
    """Whether a sentence of the story tells what is given, and not what is to be done with it."""
    chains = sentence.formulas.values()
    if any(len(chain.relations) > 1 and is_constant(chain.groups[-1][0]) for chain in chains):
        return True
    return bool(
        cue("sets_the_scene").search(sentence.text) and not cue("sets_the_task").search(sentence.text)
    )


def hints_of_story(conditions: Sequence[Term]) -> Iterator[Term]:
    """Keep of a story's conditions those on the kind of a value, and its constant bounds.

    Other formulas are likelier about the task.
    """
    kinds = {one.function for one in conditions if isinstance(one, Call)}
    for condition in conditions:
        match condition:
            case Call("==", (Call("len"), _)):
                yield condition
            case Call("<" | "<=", sides) if "permutation" in kinds or not all(map(names_in, sides)):
                yield condition
            case Call(kind) if kind in _KINDS:
                yield condition


def hints_of_numbering(
    sentence: Sentence, section: Sequence[Sentence], names: Names, samples: Samples
) -> Iterator[Term]:
    """The ranges that a sentence such as "rooms are numbered from 1 to n" suggests.

    They go to the listed values of each sentence of the input section that speaks of rooms.
    """
    if not (match := cue("numbering").search(sentence.text)):
        return
    first, last = sentence.terms_in(match["first"])[0], sentence.terms_in(match["last"])[-1]
    noun = "vert|node" if match["noun"] in ("ver", "nod") else match["noun"]
    about = {one.number for one in section if re.search(rf"\b(?:{noun})", one.text)}
    for slot in (one.slot for one in names.declared if one.sentence in about):
        if samples.positions[slot].lists and samples.integers(slot) and slot not in samples.sizes:
            with suppress(NotUnderstood):
                within = term("a <= x and x <= b", x=unnamed(slot), a=first, b=last)
                conditions = resolved(Scope(names, samples, sentence.number), within)
                if all(map(samples.satisfy, conditions)):
                    yield from conditions


def hints_beside(claims: Sequence[Claim], hints: Sequence[Claim]) -> list[Claim]:
    """The hints that do not narrow an end of a range that a claim gives."""
    bounded = {_end_bounded(claim.condition) for claim in claims} - {None}
    return [hint for hint in hints if _end_bounded(hint.condition) not in bounded]


def _end_bounded(condition: Term) -> tuple[Term, str] | None:
    if not (isinstance(condition, Call) and condition.function in ("<", "<=")):
        return None
    low, high = condition.operands
    subject, side = (low, "high") if names_in(low) else (high, "low")
    if isinstance(subject, Call) and subject.function == "bars":
        subject = call("len", *subject.operands)
    return subject, side
