"""Where facts come from. From the least sure to the surest, as `facts.Source` ranks them:

- `tests/` guesses from the values in the examples. It makes the first draft of a layout.
- `probes/` asks a validator about inputs that only one guess forbids, and withdraws or widens that guess.
- `pins` widens a guessed range to hold a value that the user asked for.
- `statement/` reads a statement's formulas and phrases.
- `validator/` reads a validator's source code, without running it.
- Constraints that a user types are surest of all. `statement/` reads them too.

`programs` gives no facts, only hints for a search from the sizes of a solution's arrays.

The first three are guesses. They speak of a layout's slots from the start, and give a `Draft`. The others are
stated. They speak in a text's own names, and may describe a layout too. `inference.stated` ties those names
to slots, and lets the examples veto each fact before it joins the draft.

A source says only what it knows, and leaves it to `inference.merge` to settle what overlaps. Each fact
carries an `Origin`, with the words that it was read from, so that the printed spec can quote them. What a
source does not understand costs facts, never the draft: the guesses from the tests then stand.

To add a source, give it a rank in `facts.Source` and a label in `inference.comments`, and hand its facts to
`veto.vetted` in `stated.infer_with`.
"""
