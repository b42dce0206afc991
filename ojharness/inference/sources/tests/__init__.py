"""A problem's tests and samples as a source of facts. All of them are guesses.

A `Survey` reads the tests by one layout and keeps small summaries: of each name's tokens (`columns`), of
how they compare with earlier values (`relations`), of their characters (`marks`), and of the `claims` that
each list has kept, with the `evidence` for them. The guessers then pick what is unlikely to be chance:
`value_guesses` the domains, and `promise_guesses` and `rule_guesses` the rules, which may refine a domain.
`drafting` runs them in that order and returns their facts in a `Draft`.
"""
