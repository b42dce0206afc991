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
    """Digits are a word if a claim treats them as one, unless they count something or have a range."""
    numbers = set(samples.sizes)
    treated: set[str] = set()
    for claim in claims:
        match claim.condition:
            case Call("<" | "<=", (Name(mark), _)) if claim.is_binding:
                numbers.add(mark)
        treated.update(_treated_as_word(part, samples) for part in parts_of(claim.condition))
    return {
        mark
        for mark in samples.positions
        if not samples.is_number(mark)
        or (mark in treated - numbers and all(map(bytes.isdigit, samples.tokens(mark))))
    }


def _treated_as_word(part: Term, samples: Samples) -> str:
    """The mark that a term takes for a word, if any."""
    match part:
        case Call("one_of", (Name(mark), *options)) if mark in samples.positions:
            tokens, listed = _tokens(samples, mark), set(map(spelled, options))
            return mark if not tokens <= listed and set("".join(tokens)) <= listed else ""
        case Call(function, (Name(mark), *_)) if function in _OF_WORDS and mark in samples.positions:
            is_about_the_array = function == "len" or all(len(one) == 1 for one in samples.tokens(mark))
            return "" if _is_in_array(samples, mark) and is_about_the_array else mark
        case Call("<=", (0, Call("bars"))):
            return ""  # That is as true of an absolute value.
        case Call("<=" | "<" | "==", (_, Call("bars", (Name(mark),)))) | Call(
            "==", (Call("bars", (Name(mark),)), _)
        ):
            return "" if _is_in_array(samples, mark) else mark
    return ""


def _is_in_array(samples: Samples, mark: str) -> bool:
    return isinstance(samples.positions[mark].holder, Run)


def _tokens(samples: Samples, mark: str) -> set[str]:
    return {token.decode(errors="replace") for token in samples.tokens(mark)}


def form_listed(mark: str, is_word: bool, claims: Sequence[Claim], samples: Samples) -> list[Fact] | None:
    """What the `one_of` and `letters` claims make of a value. None if the samples have something else.

    Several sentences may each give a part, as for the cells of a grid. Hints count only if needed.
    """
    lists = [
        (claim, claim.condition.operands[1:])
        for claim in claims
        if isinstance(claim.condition, Call) and claim.condition.function in ("one_of", "letters")
        if claim.condition.operands[0] == Name(mark)
    ]
    about = [claim for claim in claims if mark in names_in(claim.condition)]
    measures = [call(function, Name(mark)) for function in ("len", "bars", "word")]
    is_measured = any(part in measures for claim in about for part in parts_of(claim.condition))
    for chosen in ([one for one in lists if one[0].is_binding], lists):
        options = list(dict.fromkeys(spelled(option) for _, listed in chosen for option in listed))
        if not options:
            continue
        if is_word and (facts := _alphabet(mark, options, chosen[0][0], is_measured, samples)):
            return facts
        if not is_measured and len(options) > 1 and _tokens(samples, mark) <= set(options):
            return _choices(mark, options, chosen[0][0])
    return None if lists else []


def _alphabet(mark: str, options: list[str], claim: Claim, is_measured: bool, samples: Samples) -> list[Fact]:
    characters, tokens = {one for one in options if len(one) == 1}, _tokens(samples, mark)
    if not characters - {" "} or not characters >= set("".join(tokens)):
        return []
    form = Form(
        mark, Letters.of(characters, is_text=" " in characters and samples.is_text(mark)), claim.origin
    )
    if not is_measured and tokens <= characters:
        return [form, Rule(term("len(x) == 1", x=Name(mark)), claim.origin)]
    return [form]


def _choices(mark: str, options: list[str], claim: Claim) -> list[Fact]:
    if not all(one.removeprefix("-").isdecimal() for one in options):
        return [Form(mark, Choices(tuple(one for one in options if " " not in one)), claim.origin)]
    numbers = sorted(map(int, options))
    if numbers[-1] - numbers[0] >= len(numbers):
        return [Form(mark, Choices(tuple(map(str, numbers))), claim.origin)]
    ends = call("<=", numbers[0], Name(mark)), call("<=", Name(mark), numbers[-1])
    return [Rule(end, claim.origin) for end in ends]
