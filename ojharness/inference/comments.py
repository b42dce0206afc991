"""The comment that says where a line of an inferred spec comes from."""

from collections.abc import Iterable, Sequence

from ojharness.base.text import clip, printable
from ojharness.inference.domains import Domain, Kind
from ojharness.inference.facts import SIDES, Integers, Origin, Rule, Source, Total
from ojharness.inference.rounding import number_text

_LABELS = {Source.STATEMENT: "statement", Source.VALIDATOR: "validator", Source.CONSTRAINTS: "--constraints"}
_LONGEST_QUOTE = 100


def rule_comment(rule: Rule) -> str:
    if rule.origin.source.is_stated:
        return _quoted([rule.origin])
    if rule.origin.source is Source.PROBES:
        return "guess: the validator refused inputs that break it"
    return "guess: no test breaks it"


def domain_comment(group: Sequence[Domain]) -> str:
    """The comment for the names of one line, which all have the same `provenance`."""
    origins, guessed = provenance(group[0])
    if not origins:
        return f"guess: {_evidence(group)}"
    if not guessed:
        return _quoted(origins)
    return f"{_quoted(origins)}; guessed: {', '.join(guessed)}"


def cases_comment(count: Domain, totals: Sequence[Total]) -> str:
    """The comment for the `cases` line, which has both their number and the totals."""
    origins, guessed = provenance(count)
    stated = [total.origin for total in totals if total.origin.source.is_stated]
    if not origins and not stated:
        return domain_comment([count])
    doubts = [f"{part} of the count" for part in guessed]
    if len(stated) < len(totals):
        doubts.append("a total")
    quotes = _quoted([*origins, *stated])
    return f"{quotes}; guessed: {', '.join(doubts)}" if doubts else quotes


def provenance(domain: Domain) -> tuple[list[Origin], list[str]]:
    """The origins of the stated parts of a domain, and what the guessed parts are called."""
    origins = [bound.origin for end in domain.ends.values() if end.is_stated for bound in end.bounds]
    guessed = [
        "the lower bound" if side == "low" else "the upper bound"
        for side in SIDES
        if domain.ends and not domain.ends[side].is_stated
    ]
    if origins and domain.form.spelling == Integers():
        return origins, guessed  # That they are integers goes without saying.
    if domain.form.origin.source.is_stated:
        origins.append(domain.form.origin)
    elif domain.kind in (Kind.WORD, Kind.DECIMAL):
        guessed.append("the alphabet" if domain.kind is Kind.WORD else "the decimal places")
    return origins, guessed


def _quoted(origins: Iterable[Origin]) -> str:
    quotes: dict[Source, list[str]] = {}
    for origin in dict.fromkeys(origins):
        one_line = printable(" ".join(origin.quote.split()))
        quotes.setdefault(origin.source, []).append(clip(one_line, _LONGEST_QUOTE))
    return "; ".join(
        f"{_LABELS[source]}: {'; '.join(filter(None, texts))}".removesuffix(": ")
        for source, texts in quotes.items()
    )


def _evidence(group: Sequence[Domain]) -> str:
    if group[0].kind is Kind.FIXED:
        return "the tests have nothing else"
    if not all(one.seen for one in group):
        return "no test has such a value"
    low, high = min(one.seen[0] for one in group), max(one.seen[1] for one in group)
    span = number_text(low) if low == high else f"{number_text(low)}..{number_text(high)}"
    return f"the tests have length {span}" if group[0].kind is Kind.WORD else f"the tests have {span}"
