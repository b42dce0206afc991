"""Small statements for the reader's tests, and what is read from them."""

from random import Random

from ojharness.base.blobs import Blob
from ojharness.base.diagnostics import Diagnostics
from ojharness.contract import InputError, read, write
from ojharness.contract.generate.generator import generate
from ojharness.inference.documents import Documents
from ojharness.inference.examples import Example
from ojharness.inference.inference import QUICK
from ojharness.inference.spec_text import contract_of, guessed_parts, spec_text
from ojharness.inference.stated import infer_with
from ojharness.problems.formats.statements.prose import read_prose


class Read:
    """What inference makes of a statement's text, of typed constraints, and of samples."""

    def __init__(self, text, *samples, constraints="", validator=None, name="s.md"):
        data = text.encode() if isinstance(text, str) else text
        prose = read_prose(data, name, Diagnostics()) if text else None
        inputs = [one.encode() for one in samples or [given for given, _ in prose.samples]]
        examples = [Example(f"{at}.in", Blob.of(one), len(one)) for at, one in enumerate(inputs, 1)]
        documents = Documents(prose, (validator,) if validator else (), constraints)
        inferred = infer_with(documents, examples, QUICK, True)
        draft = inferred.drafts[0]
        self.spec, self.contract, self.guessed = spec_text(draft), contract_of(draft), [*guessed_parts(draft)]
        self.unread, self.notes = list(inferred.unread), inferred.notes

    @property
    def brief(self):
        """The spec on one line, without its headings and comments."""
        lines = [line.partition("  # ")[0].strip().removeprefix("- ") for line in self.spec.splitlines()]
        return "; ".join(line for line in lines if line not in ("input:", "lines:", "values:", "rules:"))

    def accepts(self, text):
        try:
            read(self.contract, text.encode(), strict=False)
        except InputError:
            return False
        return True

    def draws(self, count=10, size=8):
        drawn = (generate(self.contract, Random(seed), size=size) for seed in range(count))
        return [write(self.contract, cases).decode() for cases in drawn]


def with_block(block, *constraints):
    """In AtCoder's manner: a list of constraints, and a drawing of the format."""
    items = "".join(f"- {one}\n" for one in constraints)
    return f"## Constraints\n{items}\n## Input\nIt has the following format:\n\n```\n{block}\n```\n"


def in_prose(text, story="Solve it."):
    """In Codeforces' manner."""
    return f"{story}\n\n## Input\n{text}\n\n## Output\nPrint the answer.\n"
