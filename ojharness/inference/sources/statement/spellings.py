"""Which values are words, and the alphabet or the choices of each, from the claims of all sentences."""

from collections.abc import Sequence

from ojharness.inference.facts import Choices, Fact, Form, Letters, Rule
from ojharness.inference.layout.shapes import Run
from ojharness.inference.samples import Samples
from ojharness.inference.sources.statement.claims import Claim
from ojharness.inference.terms import Call, Name, Term, Word, call, names_in, parts_of, term

_OF_WORDS = ("word", "letter", "letters", "char", "prefix", "len", "balanced")


def spelled(option: Term) -> str:
    return option.text if isinstance(option, Word) else str(option)


def words_among(claims: Sequence[Claim], samples: Samples) -> set[str]:
    """The slots of the values that are words.

    Digits are a word if a claim treats them as one, unless they count something or have a range.
    """
    numbers = set(samples.sizes)
    treated: set[str] = set()
    for claim in claims:
        match claim.condition:
            case Call("<" | "<=", (Name(slot), _)) if claim.is_binding:
                numbers.add(slot)
        treated.update(_treated_as_word(part, samples) for part in parts_of(claim.condition))
    return {
        slot
        for slot in samples.positions
        if not samples.is_number(slot)
        or (slot in treated - numbers and all(map(bytes.isdigit, samples.tokens(slot))))
    }


def _treated_as_word(part: Term, samples: Samples) -> str:
    """The slot that a term takes for a word, if any."""
    match part:
        case Call("one_of", (Name(slot), *options)) if slot in samples.positions:
            tokens, listed = _tokens(samples, slot), set(map(spelled, options))
            return slot if not tokens <= listed and set("".join(tokens)) <= listed else ""
        case Call(function, (Name(slot), *_)) if function in _OF_WORDS and slot in samples.positions:
            is_about_the_array = function == "len" or all(len(one) == 1 for one in samples.tokens(slot))
            return "" if _is_in_array(samples, slot) and is_about_the_array else slot
        case Call("<=", (0, Call("bars"))):
            return ""  # That is as true of an absolute value.
        case Call("<=" | "<" | "==", (_, Call("bars", (Name(slot),)))) | Call(
            "==", (Call("bars", (Name(slot),)), _)
        ):
            return "" if _is_in_array(samples, slot) else slot
    return ""


def _is_in_array(samples: Samples, slot: str) -> bool:
    return isinstance(samples.positions[slot].holder, Run)


def _tokens(samples: Samples, slot: str) -> set[str]:
    return {token.decode(errors="replace") for token in samples.tokens(slot)}


def form_listed(slot: str, is_word: bool, claims: Sequence[Claim], samples: Samples) -> list[Fact] | None:
    """What the `one_of` and `letters` claims make of a value. None if the samples have something else.

    Several sentences may each give a part, as for the cells of a grid. Hints count only if needed.
    """
    lists = [
        (claim, claim.condition.operands[1:])
        for claim in claims
        if isinstance(claim.condition, Call) and claim.condition.function in ("one_of", "letters")
        if claim.condition.operands[0] == Name(slot)
    ]
    about = [claim for claim in claims if slot in names_in(claim.condition)]
    measures = [call(function, Name(slot)) for function in ("len", "bars", "word")]
    is_measured = any(part in measures for claim in about for part in parts_of(claim.condition))
    binding = [(claim, listed) for claim, listed in lists if claim.is_binding]
    for chosen in (binding, lists):
        options = list(dict.fromkeys(spelled(option) for _, listed in chosen for option in listed))
        if not options:
            continue
        first_claim, _ = chosen[0]
        facts = _alphabet(slot, options, first_claim, is_measured, samples) if is_word else []
        if facts:
            return facts
        if not is_measured and len(options) > 1 and _tokens(samples, slot) <= set(options):
            return _choices(slot, options, first_claim)
    return None if lists else []


def _alphabet(slot: str, options: list[str], claim: Claim, is_measured: bool, samples: Samples) -> list[Fact]:
    characters, tokens = {one for one in options if len(one) == 1}, _tokens(samples, slot)
    if not characters - {" "} or not characters >= set("".join(tokens)):
        return []
    form = Form(
        slot, Letters.of(characters, is_text=" " in characters and samples.is_text(slot)), claim.origin
    )
    if not is_measured and tokens <= characters:
        return [form, Rule(term("len(x) == 1", x=Name(slot)), claim.origin)]
    return [form]


def _choices(slot: str, options: list[str], claim: Claim) -> list[Fact]:
    if not all(one.removeprefix("-").isdecimal() for one in options):
        return [Form(slot, Choices(tuple(one for one in options if " " not in one)), claim.origin)]
    numbers = sorted(map(int, options))
    if numbers[-1] - numbers[0] >= len(numbers):
        return [Form(slot, Choices(tuple(map(str, numbers))), claim.origin)]
    ends = call("<=", numbers[0], Name(slot)), call("<=", Name(slot), numbers[-1])
    return [Rule(end, claim.origin) for end in ends]
