"""From a survey of the tests to a draft with guessed facts."""

from collections.abc import Iterator, Sequence

from ojharness.inference.domains import Kind
from ojharness.inference.draft import Cases, Draft
from ojharness.inference.facts import FROM_TESTS, Total
from ojharness.inference.layout.formulas import position_in
from ojharness.inference.layout.walk import FILE
from ojharness.inference.outline import Place, as_cases, places_in
from ojharness.inference.rounding import nearly_round
from ojharness.inference.sources.tests.guess import Guess
from ojharness.inference.sources.tests.habits import habits_of
from ojharness.inference.sources.tests.naming import Namer
from ojharness.inference.sources.tests.promise_guesses import PromiseGuesses
from ojharness.inference.sources.tests.rule_guesses import RuleGuesses
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.sources.tests.value_guesses import ValueGuesses
from ojharness.inference.sources.tests.word_guesses import WordGuesses
from ojharness.inference.terms import Name

_TOTAL_SHORTFALL = 10  # A total is guessed if it is so many times less than the bounds would allow.


def draft_of(survey: Survey, *, has_cases: bool) -> Draft:
    """Run the guessers on a survey. With `has_cases`, a layout that could be a file of cases is one."""
    framed = as_cases(survey.layout) if has_cases else None
    cases, layout = framed or (None, survey.layout)
    places = [*places_in(layout, cases.rows.name if cases else FILE)]
    counter = [Place(cases.counter, FILE, None)] if cases and cases.counter else []
    hidden = [cases.counter, position_in(cases.rows.name)] if cases else []
    guesses = ValueGuesses(survey, counter + places, hidden)
    values = guesses.values
    promises = PromiseGuesses(survey, places, values, cases.rows.name if cases else "")
    rules = RuleGuesses(survey, places, values, promises.explained)
    words = WordGuesses(survey, places, values)
    guessed = [*rules.rules, *promises.rules, *words.rules]
    totals = _totals(cases, survey, places, values) if cases and not survey.is_scarce else ()
    return Draft(
        layout,
        cases,
        facts=(*guesses.facts(), *guessed, *totals),
        names=Namer(layout, places, cases, values, rules.edges, rules.permutations).names,
        seen=guesses.seen(),
        sizes=tuple(name for name, guess in values.items() if guess.kind is Kind.SIZE),
        characters={place.name: "".join(sorted(survey.columns[place.name].alphabet)) for place in places},
        habits=habits_of(survey, places, values, guessed, rules.doubtful),
    )


def _totals(
    cases: Cases, survey: Survey, places: Sequence[Place], values: dict[str, Guess]
) -> Iterator[Total]:
    """Guess a limit on the sum of a size, where many cases and a large one never come together."""
    _, most_cases = survey.rows.get(cases.rows.name, (0, 0))
    for place in places:
        guess, total = values.get(place.name), survey.totals[place.name]
        if place.holder or not guess or guess.kind is not Kind.SIZE:
            continue
        if _TOTAL_SHORTFALL * total <= most_cases * (guess.high.constant or 0):
            yield Total(Name(place.name), int(nearly_round(total)), FROM_TESTS)
