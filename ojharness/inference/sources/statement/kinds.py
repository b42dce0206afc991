"""The kinds of line that a statement lists for its queries, as in "1 x y" and "2 k"."""

import re
from collections.abc import Sequence

from ojharness.inference.sources.statement.sentences import Sentence
from ojharness.inference.sources.statement.sketch import Kinds, Line, Value

_KIND = re.compile(
    r"""(?:^|["“«`]|: )`?(?P<tag>\d|[-+?!]|(?<=[`"])[A-Za-z]+)`?"""
    r"""(?P<names>(?: `?[A-Za-z]{1,3}(?:_\w+|\d)?`?){0,6})\s*(?:["”»`(—–:,;.-]|$)"""
)


def kinds_in(sentences: Sequence[Sentence], samples: Sequence[list[bytes]]) -> Kinds | None:
    """Find the kinds of line that some sentences list. None unless there are several.

    A tag with nothing after it counts only if a line of a sample is just that.
    """
    variants: dict[str, Line] = {}
    for sentence in sentences:
        for match in _KIND.finditer(sentence.quote):
            names = re.findall(r"([A-Za-z]+)(?:_?(\d)|_\w+)?", match["names"])
            if not variants.get(match["tag"], Line(())).values:
                variants[match["tag"]] = Line(
                    tuple(Value(letter, subscript, sentence=sentence.number) for letter, subscript in names)
                )
    lines = {line.strip().decode(errors="replace") for sample in samples for line in sample}
    variants = {tag: line for tag, line in variants.items() if line.values or tag in lines}
    is_plausible = len(variants) > 1 and any(line.values for line in variants.values())
    return Kinds(tuple(variants.items())) if is_plausible else None
