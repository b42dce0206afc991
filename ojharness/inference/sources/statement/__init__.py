"""Reading the rules of an input from a statement, or from constraints as a person types them.

`reader` is the way in. The text goes through four steps:

1. `tokens`, `formulas` and `sentences` turn each sentence into plain words, with one character for each
   formula. All the words that later steps look for are in phrases.toml.
2. The statement's names are tied to the values of a layout. `format_block` reads the layout from a drawing
   of it, and `input_section` from a description in words; the samples must fit it. Where neither gives one,
   the layout is inferred from the samples, and `variables` aligns the names with it. From then on, `scope`
   says which value a variable is.
3. `understanding` takes out of each sentence what it can read: formulas by `relations`, words by the phrases.
   Each gives a *claim*. A constraint with anything left over is *unread*, and is quoted to the user. What
   the story merely suggests is a *hint*.
4. `finishing` turns the claims of all sentences into facts.

To teach it a phrase, add it to `of_numbers` or `of_words` in phrases.toml.
"""
