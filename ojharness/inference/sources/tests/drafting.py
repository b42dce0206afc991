"""From a survey to a draft."""

from msgspec.structs import replace

from ojharness.inference.draft import Cases, Draft, Kind, Values
from ojharness.inference.layout.formulas import position_in
from ojharness.inference.layout.walk import FILE
from ojharness.inference.outline import Place, as_cases, places_in
from ojharness.inference.rounding import nearly_round
from ojharness.inference.sources.tests.naming import Namer
from ojharness.inference.sources.tests.promise_guesses import PromiseGuesses
from ojharness.inference.sources.tests.rule_guesses import RuleGuesses
from ojharness.inference.sources.tests.survey import Survey
from ojharness.inference.sources.tests.value_guesses import ValueGuesses


def draft_of(survey: Survey, *, has_cases: bool) -> Draft:
    """`has_cases` says that a layout which could be a file of cases is one."""
    cases, layout = (has_cases and as_cases(survey.layout)) or (None, survey.layout)
    places = [*places_in(layout, cases.rows.name if cases else FILE)]
    counter = [Place(cases.count, FILE, None)] if cases and len(survey.layout) > 1 else []
    hidden = [cases.count, position_in(cases.rows.name)] if cases else []
    guesses = ValueGuesses(survey, counter + places, hidden)
    promises = PromiseGuesses(survey, places, guesses.values, cases.rows.name if cases else "")
    rules = RuleGuesses(survey, places, guesses.values, promises.explained)
    if cases and not survey.is_scarce:
        cases = _with_totals(cases, survey, places, guesses.values)
    names = Namer(layout, places, cases, guesses.values, rules.edges, rules.permutations).names
    return Draft(
        layout,
        cases,
        guesses.values,
        guesses.joined,
        tuple(dict.fromkeys(rules.rules + promises.rules)),
        names,
    )


def _with_totals(cases: Cases, survey: Survey, places: list[Place], values: dict[str, Values]) -> Cases:
    """Where many cases and a large one never come together, their sum is bounded."""
    most_cases = survey.rows[cases.rows.name][1]
    totals = [
        (place.name, int(nearly_round(survey.totals[place.name])))
        for place in places
        if not place.holder and place.name in values and values[place.name].kind is Kind.SIZE
        if 10 * survey.totals[place.name] <= most_cases * values[place.name].high.constant
    ]
    return replace(cases, totals=tuple(totals))
