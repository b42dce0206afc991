"""The examples' veto: a stated fact stands only if the contract can say it and every example keeps it."""

from collections.abc import Sequence

from msgspec.structs import replace

from ojharness.contract.io.reader import read
from ojharness.contract.language.faults import InputError
from ojharness.errors import UsageError
from ojharness.inference.draft import Draft
from ojharness.inference.facts import Bound, Fact, Form, Letters, Origin, Source, length_of
from ojharness.inference.ranges import as_ranges
from ojharness.inference.samples import Samples
from ojharness.inference.spec_text import contract_of, named
from ojharness.inference.terms import value_of

_MOST_FACTS = 150

Files = Sequence[tuple[str, bytes]]


def vetted(
    draft: Draft, facts: Sequence[Fact], samples: Samples, files: Files
) -> tuple[Draft, dict[Origin, str]]:
    """The draft with the facts that stand; and for the origin of each other, how an example breaks it."""
    draft, facts = _with_alphabets_guessed(draft, facts, samples)
    refused = {fact.origin: "" for fact in facts[_MOST_FACTS:]}
    standing: list[Fact] = []

    def admit(group: Sequence[Fact]) -> None:
        """Most statements are read rightly, so all facts are tried at once, and halved only if that fails."""
        cause = _objection(draft.adding(*as_ranges([*standing, *group], samples)), files)
        if cause is None:
            standing.extend(group)
        elif len(group) > 1:
            admit(group[: len(group) // 2])
            admit(group[len(group) // 2 :])
        elif group:
            refused[group[0].origin] = refused.get(group[0].origin) or cause

    admit(sorted(dict.fromkeys(facts[:_MOST_FACTS]), key=lambda fact: not isinstance(fact, Form)))
    return draft.adding(*as_ranges(standing, samples)), refused


def _with_alphabets_guessed(
    draft: Draft, facts: Sequence[Fact], samples: Samples
) -> tuple[Draft, list[Fact]]:
    """Digits that are only said to be a word are a word of the digits that the examples have."""
    vague = [fact for fact in facts if isinstance(fact, Form) and fact.spelling == Letters("")]
    for form in vague:
        alphabet = "".join(sorted({*b"".join(samples.tokens(form.name)).decode()})) or "a-z"
        rivals = [one for one in draft.guesses(Form) if one.name == form.name]
        if not any(isinstance(one.spelling, Letters) for one in rivals):
            lengths = [len(token) for token in samples.tokens(form.name)] or [1]
            seen = draft.seen | {length_of(form.name): (min(lengths), max(lengths))}
            draft = replace(draft, seen=seen).adding(
                Form(form.name, Letters(alphabet), Origin(Source.PROBES))
            )
    return draft, [fact for fact in facts if fact not in vague]


def _objection(draft: Draft, files: Files) -> str | None:
    """Which example breaks the draft, and how; or "" if it is no contract at all."""
    try:
        contract = contract_of(draft)
    except UsageError:
        return _bound_passed(draft) or ""
    for name, data in files:
        try:
            read(contract, data, strict=False)
        except InputError as error:
            return f"{name} breaks it: {error.message}"
    return _bound_passed(draft)


def _bound_passed(draft: Draft) -> str | None:
    """A stated bound that some example passes. This covers those that are too large to be read again."""
    for bound in (fact for fact in draft.facts if isinstance(fact, Bound) and fact.origin.source.is_stated):
        limit, seen = value_of(bound.limit, {}), draft.seen.get(bound.subject)
        if limit is not None and seen and (seen[0] < limit if bound.side == "low" else seen[1] > limit):
            return f"a test has {named(draft, bound.subject)} = {seen[bound.side == 'high']}"
    return None
