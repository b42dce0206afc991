"""What one sentence says of the input.

Each formula or phrase that is understood is taken out of the sentence. The words that are left tell whether
it promised anything more.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.alphabets import listed_in
from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.chains import collapsed
from ojharness.inference.sources.statement.clause import Clause, Taken
from ojharness.inference.sources.statement.formulas import (
    ELLIPSIS,
    base_of,
    is_constant,
    members_of,
)
from ojharness.inference.sources.statement.names import Names
from ojharness.inference.sources.statement.phrases import FILLER, OF_NUMBERS, OF_WORDS, PROMISES, Phrase, cue
from ojharness.inference.sources.statement.promises import read_promises, read_structures
from ojharness.inference.sources.statement.relations import read_quantities, read_relations
from ojharness.inference.sources.statement.sentences import RELATION, Sentence
from ojharness.inference.terms import Call, Name, Term, Word, call, term

_NUMBERING = re.compile(r"\b(?:numbered|indexed|labell?ed|enumerated)\b")


class Meaning(NamedTuple):
    """Conditions on slots. Some are still in the reader's own notation, which `claims` explains."""

    conditions: list[Term]
    hints: list[Term]  # What the words suggest, and do not plainly promise.
    is_whole: bool  # Whether it promises nothing else.
    subjects: list[Term]  # For an "it" in the next sentence.


def meaning_of(sentence: Sentence, names: Names, samples: Samples, topic: Sequence[Term]) -> Meaning:
    """Read one sentence. `topic` is what the sentence before was about."""
    text = _without_permissions(cue("aside").sub("", sentence.text), sentence)
    gloss = cue("gloss").search(text)
    meaning = _read(Clause(sentence, text[: gloss.start()] if gloss else text, names, samples, topic))
    if gloss:  # It says the same in other words, so either half will do.
        other = _read(
            Clause(sentence._replace(part="constraints"), text[gloss.end() :], names, samples, topic)
        )
        if other.is_whole and other.conditions:
            return meaning._replace(hints=meaning.hints + other.conditions, is_whole=True)
    return meaning


def _without_permissions(text: str, sentence: Sentence) -> str:
    """Drop what merely allows something, as "there may be loops" does.

    In a constraint, its subject goes too.
    """
    while match := cue("permission").search(text):
        start = max(text.rfind(sign, 0, match.start()) for sign in "(;.") + 1
        has_rule = re.search(rf"{RELATION} ,", text[start : match.start()]) and "necessar" not in match[0]
        start = match.start() if has_rule or sentence.part != "constraints" else start
        text = f"{text[:start]} {text[match.end() :]}"
    return text


def _read(clause: Clause) -> Meaning:
    """Run each reader over a clause, then sort what they took into conditions and hints."""
    is_promise = clause.is_constraint or bool(cue("promise").search(clause.text))
    is_over_cases = read_quantities(clause)
    read_structures(clause)
    read_relations(clause, is_over_cases=is_over_cases)
    for phrase in OF_WORDS:
        clause.read_each(phrase.sayings, partial(_phrase, clause, phrase))
    _read_alphabet(clause)
    clause.read_each(PROMISES["options"], partial(_options, clause))
    clause.read_each(PROMISES["either_is"], partial(_either_is, clause))
    for phrase in OF_NUMBERS:
        clause.read_each(phrase.sayings, partial(_phrase, clause, phrase))
    read_promises(clause)
    clause.read_each(PROMISES["equals"], partial(_equals, clause))
    is_whole = not clause.has_failed and _is_exhausted(clause)
    conditions, hints = [], _called_strings(clause)
    for condition, is_formula, is_safe in clause.taken:
        if (is_whole and is_promise) or (is_formula and is_safe):
            conditions.append(condition)
        elif is_safe or (is_whole and not is_formula and not cue("qualifier").search(clause.text)):
            hints.append(condition)
    is_dropped = any(one.condition not in conditions + hints for one in clause.taken)
    if cue("promise_word").search(clause.text) or (is_dropped and _has_only_formulas_left(clause)):
        is_whole = False
    return Meaning(conditions, hints, is_whole, clause.subjects.latest)


def _has_only_formulas_left(clause: Clause) -> bool:
    """Whether only formulas and filler are left, as of "if a = 0, then b is even".

    Such a sentence describes nothing, so it must be a promise.
    """
    return all(word in FILLER or word in clause.sentence.formulas for word in clause.text.split())


def _is_exhausted(clause: Clause) -> bool:
    """Whether the words that are left promise nothing more.

    Of a constraint or a guarantee, only empty words may be left. A description may go on as it likes.
    """
    opening = cue("guarantee").search(clause.text)
    if not (clause.is_constraint or opening):
        return not cue("promise").search(clause.text)
    rest = clause.text[opening.start() if opening and not clause.is_constraint else 0 :]
    rest = cue("guarantee").sub(" ", rest)
    words = cue("cjk_filler").sub(" ", rest).split()
    subjects = [at for at, word in enumerate(words) if word in clause.subjects.used]
    if subjects and not cue("narrowing").search(" ".join(words[: subjects[0]])):
        words = words[subjects[0] :]  # What comes before a subject only says what it stands for.
    return all(word in FILLER or _is_a_subject(clause, word) for word in words)


def _is_a_subject(clause: Clause, word: str) -> bool:
    chain = clause.sentence.formulas.get(word)
    if chain is None or chain.relations or any(map(is_constant, chain.terms)):
        return False
    is_plain = all(base_of(one) or one == ELLIPSIS for whole in chain.terms for one in members_of(whole))
    return is_plain or word in clause.subjects.used


def _phrase(clause: Clause, phrase: Phrase, match: re.Match[str]) -> list[Term] | None:
    """Read a match of a phrase of phrases.toml, as its conditions on each of its subjects."""
    sentence, groups = clause.sentence, match.groupdict()
    amounts = [sentence.value_in(groups[key]) for key in "ab" if groups.get(key)]
    arguments = dict(zip("ab", (one for one in amounts if one is not None), strict=False))
    if len(arguments) < len(amounts):
        return None
    is_range = phrase.conditions[0] == "a <= x"
    if is_range and (
        _NUMBERING.search(clause.text, 0, match.start()) or not any(map(is_constant, arguments.values()))
    ):
        return None
    is_length = bool(
        cue("in_characters").match(clause.text, match.end())
        or clause.text[: match.start()].endswith("length ")
    )
    is_of_words = is_length or bool(re.search(r"len\(|char\(|balanced|prefix", phrase.conditions[0]))
    if written := groups.get("x"):
        subjects = collapsed(sentence.terms_in(written))
    else:
        literals = [one.text for one in amounts if isinstance(one, Word) and not one.text.isdecimal()]
        subjects = clause.subjects.of(
            clause.text, match, wants="word" if is_of_words else "any", options=literals
        )
    if is_length and phrase in OF_NUMBERS:
        subjects = [call("len", one) if base_of(one) else one for one in subjects]
    each = [arguments] * len(subjects)
    if len(arguments) == 1 and (more := cue("respectively").match(clause.text, match.end())):
        each = [arguments, *({"a": one} for one in sentence.terms_in(more[0]))]
        if len(each) != len(subjects):
            raise NotUnderstood
    return clause.resolved(
        term(condition, x=subject, **own)
        for subject, own in zip(subjects, each, strict=True)
        for condition in phrase.conditions
    )


def _either_is(clause: Clause, match: re.Match[str]) -> list[Term]:
    """Read a phrase such as "n or m is even"."""
    said = f"is {match['quality']}"
    phrase = next(one for one in OF_NUMBERS if any(any(saying.matches(said)) for saying in one.sayings))
    subjects = clause.sentence.terms_in(match["x"])
    if len(subjects) < 2:
        raise NotUnderstood
    return clause.resolved([Call("or", tuple(term(phrase.conditions[0], x=one) for one in subjects))])


def _options(clause: Clause, match: re.Match[str]) -> list[Term]:
    options = Call("set", tuple(clause.sentence.terms_in(match["options"])))
    return clause.resolved(call("in", one, options) for one in clause.subjects.of(clause.text, match))


def _equals(clause: Clause, match: re.Match[str]) -> list[Term] | None:
    amount = clause.sentence.value_in(match["a"])
    subjects = clause.subjects.of(clause.text, match)
    is_quantity = clause.subjects.was_named and not any(map(base_of, subjects))
    if amount is None or not (clause.is_claimed(match.start()) or is_quantity):
        return None
    return clause.resolved(call("==", one, amount) for one in subjects)


def _read_alphabet(clause: Clause) -> None:
    is_of_characters = bool(cue("of_characters").search(clause.text))
    listed = listed_in(clause.sentence, clause.text, has_digits=is_of_characters)
    if listed is None or cue("denial").search(clause.text, 0, listed.first.end()):
        return
    if re.search(r"\b(?:first|last) (?:\S+ )?$", clause.text[: listed.first.start()]):
        return  # As in "the first k letters".
    try:
        subjects = clause.subjects.of(clause.text, listed.first, wants="word", options=listed.options)
        if any(map(clause.scope.is_cell, subjects)):
            options = Call("set", tuple(map(Word, listed.options)))
            conditions = clause.resolved(call("in", one, options) for one in subjects)
        else:
            is_made_of = cue("made_of").search(clause.text) and is_of_characters
            kind = "letters" if listed.is_class or is_made_of else "one_of"
            slots = clause.scope.slots(subjects)
            conditions = [Call(kind, (Name(slot), *map(Word, listed.options))) for slot in slots]
    except NotUnderstood:
        return
    clause.taken += [Taken(one, False, True) for one in conditions]
    clause.text = " ".join(cue("made_of").sub(" ", listed.rest).split())


def _called_strings(clause: Clause) -> list[Term]:
    """Hint that each value called a string is a word. Nothing else tells digits from a number."""
    called = [
        one
        for noun in cue("a_string").finditer(clause.text)
        for one in clause.subjects.called(clause.text, noun)
    ]
    return [call("word", Name(slot)) for slot in clause.scope.slots(called)]
