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

_MOST_FACTS = 150  # Further ones are refused untried, since each try compiles a contract.

Files = Sequence[tuple[str, bytes]]


def vetted(
    draft: Draft, facts: Sequence[Fact], samples: Samples, files: Files
) -> tuple[Draft, dict[Origin, str]]:
    """Add to a draft those stated facts that the examples keep.

    Also returns, for the origin of each other fact, how an example breaks it; or "" if it was refused for
    another reason.
    """
    draft, facts = _with_alphabets_guessed(draft, facts, samples)
    refused = {fact.origin: "" for fact in facts[_MOST_FACTS:]}
    standing: list[Fact] = []

    def admit(group: Sequence[Fact]) -> None:
        """Admit what holds of a group. Most facts do, so all are tried at once, and halved on failure."""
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
    """Give digits that are only said to be a word the alphabet that the examples show."""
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
    """Which example breaks the draft, and how; "" if it does not compile, and None if all is well."""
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
    """Describe an example that passes a stated bound, if any. This covers those too large to reread."""
    for bound in (fact for fact in draft.facts if isinstance(fact, Bound) and fact.origin.source.is_stated):
        limit, seen = value_of(bound.limit, {}), draft.seen.get(bound.subject)
        if limit is None or not seen:
            continue
        furthest = seen[0] if bound.side == "low" else seen[1]
        is_passed = furthest < limit if bound.side == "low" else furthest > limit
        if is_passed:
            return f"a test has {named(draft, bound.subject)} = {furthest}"
    return None
