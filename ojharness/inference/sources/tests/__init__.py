"""A problem's tests and samples as a source of facts. All of them are guesses.

A `Survey` reads the tests by one layout, and keeps small summaries of them:

- `columns`: what each name's tokens have in common;
- `relations`: how they compare with formulas over earlier values;
- `char_counts`: how often each character occurs in a word or a grid;
- `invariants`: the candidate rules that no occurrence of a list has broken, with the `evidence` for each.
  `word_invariants` adds those about the lengths and letters of words.

The guessers then pick what is unlikely to be chance. `value_guesses` picks the domains, helped by `bounds`
and `words`. `promise_guesses`, `rule_guesses` and `word_guesses` pick the rules, and may refine a domain.
`habits` and `orders` pick from what is left. `drafting` runs them in that order, has `naming` name the
values, and returns their facts in a `Draft`. `one_line_cases` tells cases from rows by their answers.

A guess has one of three grades. A *habit* is plausible but more often chance, and stays out of the contract.
A rule or a formula is more likely meant than not. It is *sure* if nearly every input that breaks it is
illegal.

The examples are *scarce* if there are only a few files, as with samples. Those are small and typed by hand,
so ranges are widened beyond what they show, and a coincidence counts for less.
"""
