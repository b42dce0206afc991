"""A draft, merged and printed as the `input` block of a spec."""

import json
import keyword
import re
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract.compile.compiler import compile_input
from ojharness.contract.language.expressions import TAG
from ojharness.contract.language.pictures import declaration
from ojharness.contract.language.tree import Contract
from ojharness.inference.comments import cases_comment, domain_comment, provenance, rule_comment
from ojharness.inference.domains import Domain, End, Kind, is_integer
from ojharness.inference.draft import Cases, Draft
from ojharness.inference.facts import Choices, Decimals, Integers, Joined, Letters, Pattern
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import (
    Layout,
    LineShape,
    ListShape,
    Rest,
    Run,
    TaggedShape,
    Until,
    by_lines,
    lists_in,
    nodes_in,
)
from ojharness.inference.merge import Merged, merge
from ojharness.inference.rounding import Number
from ojharness.inference.terms import Call, Name, Term, Word, call, names_in, text_of, value_of

# What YAML takes for plain text: as a line of the layout, as a rule, inside braces, and as an alphabet.
_PLAIN_LINE = re.compile(r"(?!.*: )[\w(][^#'\"]*(?<!:)")
_PLAIN_RULE = re.compile(r"(?!.*(: | #))-?[\w(].*")
_PLAIN_IN_BRACES = re.compile(r"-?[\w(][\w ().*/%+-]*")
_PLAIN_ALPHABET = re.compile(r"[a-zA-Z]-[a-zA-Z0-9-]*")
_RESERVED = frozenset((*keyword.kwlist, TAG, "until"))
_LONGEST_NAME = 40
_COMMENT_COLUMN = 40
_SPELLED_NUMBERS = 12  # Of a range within a pattern, which must stay short.


def contract_of(draft: Draft) -> Contract:
    """Compile a draft, by way of the spec that it prints as."""
    text = "".join(f"{line}\n" for line, _ in _Printer(draft).block())
    return compile_input(parse_yaml(text.encode(), "the inferred contract", known_good=True))


def spec_text(draft: Draft) -> str:
    """Print a draft as the `input` block of a spec, with a comment on where each line comes from."""
    lines = ["input:"]
    for line, comment in _Printer(draft).block():
        lines.append(f"  {line:<{_COMMENT_COLUMN - 4}}  # {comment}" if comment else f"  {line}")
    return "".join(f"{line}\n" for line in lines)


def layout_text(draft: Draft) -> str:
    """The layout on one line, for a message."""
    return " / ".join(line.lstrip("- ") for line in _Printer(draft).items(draft.layout, ""))


def named(draft: Draft, part: Term) -> str:
    """Print a term with the names that the draft's spec has."""
    return text_of(part, _printed_names(draft, merge(draft)))


def guessed_parts(draft: Draft) -> Iterator[str]:
    """What no stated source gives, in words such as "the upper bound of n"."""
    merged = merge(draft)
    names = _printed_names(draft, merged)
    for domain in filter(None, (merged.case_count, *merged.values.values(), *merged.lengths.values())):
        origins, guessed = provenance(domain)
        name = "the number of cases" if domain is merged.case_count else names[domain.name]
        if isinstance(domain.form.spelling, Joined):
            continue
        if origins:
            yield from (f"{part} of {name}" for part in guessed)
        else:
            yield f"all of {name}"


def stated_parts(draft: Draft) -> dict[tuple[str, str], str]:
    """The words that each stated part of the printed spec was read from.

    A key is a name with `low`, `high` or `spelling`, or a printed text with `rule` or `total`. The number of
    cases has no name.
    """
    merged = merge(draft)
    names = _printed_names(draft, merged)
    origins = {(text_of(rule.condition, names), "rule"): rule.origin for rule in merged.rules}
    origins |= {(text_of(total.amount, names), "total"): total.origin for total in merged.totals}
    for domain in filter(None, (merged.case_count, *merged.values.values())):
        name = "" if domain is merged.case_count else names[domain.name]
        origins[name, "spelling"] = domain.form.origin
        origins |= {(name, side): end.bounds[0].origin for side, end in domain.ends.items()}
    return {key: " ".join(origin.quote.split()) for key, origin in origins.items() if origin.source.is_stated}


def _printed_names(draft: Draft, merged: Merged) -> dict[str, str]:
    """The draft's names, changed where the language would refuse one or two would be the same."""
    names: dict[str, str] = {}
    counter = [merged.case_count.name] if merged.case_count else []
    for own in dict.fromkeys([*merged.values, *(node.name for node in lists_in(draft.layout)), *counter]):
        name = re.sub(r"[^A-Za-z0-9_]|^(?=[0-9])", "_", draft.names.get(own, own))[:_LONGEST_NAME]
        while name in _RESERVED or name in names.values():
            name += "_"
        names[own] = name
    return names


class _Printer:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._merged = draft, merge(draft)
        self._names = _printed_names(draft, self._merged)

    def block(self) -> Iterator[tuple[str, str]]:
        """Each line, with its comment."""
        merged, cases = self._merged, self._draft.cases
        if cases and (count := merged.case_count):
            yield f"cases: {{{', '.join(self._frame(cases, count))}}}", cases_comment(count, merged.totals)
        yield "lines:", ""
        yield from ((line, "") for line in self.items(self._draft.layout, "  "))
        yield "values:", ""
        declared = list(self._declared())
        for (text, _), alike in groupby(declared, lambda one: (self._domain(one), provenance(one))):
            group = list(alike)
            yield f"  {' '.join(self._names[one.name] for one in group)}: {text}", domain_comment(group)
        said = [None, *(self._text(rule.condition) for rule in merged.rules)]
        filled = [one for one in dict.fromkeys(map(self._filling_rule, declared)) if one not in said]
        if merged.rules or merged.lengths or filled:
            yield "rules:", ""
        for length in merged.lengths.values():
            low, high = self._ends(length)
            yield f"  - {low} <= {self._text(length.subject)} <= {high}", domain_comment([length])
        for condition in filled:
            yield f"  - {condition}", "guess: no word of the tests is empty"
        for rule in merged.rules:
            yield f"  - {_scalar(self._text(rule.condition), _PLAIN_RULE)}", rule_comment(rule)

    def _declared(self) -> Iterator[Domain]:
        """The domains under `values`. A joined word has those of its parts, unless its line has a picture."""
        whole = {
            slot
            for node in nodes_in(self._draft.layout)
            if node.picture
            for line in nodes_in((node,))
            if isinstance(line, LineShape)
            for slot in line.head
        }
        parts: list[Name | Word] = []
        for domain in self._merged.values.values():
            if not isinstance(spelling := domain.form.spelling, Joined):
                if Name(domain.name) not in parts:
                    yield domain
            elif domain.name in whole:
                parts += spelling.parts
                pattern = Pattern("".join(map(self._regex, spelling.parts)))
                yield replace(domain, form=replace(domain.form, spelling=pattern))

    def _regex(self, part: Name | Word) -> str:
        """A pattern for one part of a joined word: its text, or some numbers of its range."""
        if isinstance(part, Word):
            return re.escape(part.text)
        domain = self._merged.values[part.name]
        low, high = (int(end.number) for end in domain.ends.values())
        digits = domain.form.spelling.digits if isinstance(domain.form.spelling, Integers) else 0
        numbers = dict.fromkeys([*range(low, high, (high - low) // _SPELLED_NUMBERS + 1), high])
        return f"({'|'.join(str(number).zfill(digits) for number in numbers)})"

    def _filling_rule(self, domain: Domain) -> str | None:
        """The rule that keeps a word from being empty, where a guessed length such as `n-1` would let it."""
        if domain.kind is not Kind.WORD or not domain.seen or domain.seen[0] < 1:
            return None
        low, values = domain.ends["low"], self._merged.values
        if low.is_stated or len(low.limits) > 1 or not isinstance(length := low.limits[0], Call):
            return None
        least: dict[Term, Number] = {
            Name(name): values[name].ends["low"].number
            for name in names_in(length)
            if name in values and values[name].ends
        }
        shortest = value_of(length, least)
        return f"{self._text(length)} >= 1" if shortest is not None and shortest < 1 else None

    def _text(self, part: Term) -> str:
        return text_of(part, self._names)

    def _frame(self, cases: Cases, count: Domain) -> Iterator[str]:
        if isinstance(extent := cases.rows.extent, Until):
            yield f"until: {_scalar(extent.text.removeprefix('until '), _PLAIN_LINE)}"
        yield f"count: {_scalar(self._range(count), _PLAIN_IN_BRACES)}"
        if cases.blank_line:
            yield f"blank_line: {cases.blank_line}"
        totals = [
            f"{_scalar(self._text(total.amount), _PLAIN_IN_BRACES)}: {self._text(total.limit)}"
            for total in self._merged.totals
        ]
        if totals:
            yield f"total: {{{', '.join(totals)}}}"

    def items(self, layout: Layout, indent: str) -> Iterator[str]:
        for shape in by_lines(layout):
            if isinstance(shape, list):
                yield f"{indent}- {self._punctuated_line(shape)}"
                continue
            if isinstance(shape, LineShape):
                yield f"{indent}- {self._line(shape)}"
                continue
            assert not isinstance(shape, TaggedShape)
            heading = f"{self._names[shape.name]}[{self._extent(shape.extent)}]"
            opening = f"{indent}- {_scalar(heading, _PLAIN_LINE)}:"
            first, *others = by_lines(shape.body)
            if isinstance(first, list) and not others:
                yield f"{opening} {self._punctuated_line(first)}"
            elif shape.row:
                yield f"{opening} {self._line(shape.row)}"
            elif isinstance(tagged := shape.body[0], TaggedShape):
                yield opening
                for tag, line in tagged.variants:
                    key = _scalar(tag.decode(errors="replace"), _PLAIN_LINE)
                    yield f"{indent}    {key}: {self._line(line)}"
            else:
                yield opening
                yield from self.items(shape.body, f"{indent}    ")

    def _line(self, line: LineShape) -> str:
        run = [self._run(line.run)] if line.run else []
        return _scalar(
            " ".join([*map(self._word, line.head), *run, *map(self._word, line.tail)]), _PLAIN_LINE
        )

    def _punctuated_line(self, shapes: list[LineShape | ListShape]) -> str:
        text = ""
        for shape in shapes:
            line = shape.row if isinstance(shape, ListShape) else shape
            assert line and shape.picture
            rows = (
                f"{self._names[shape.name]}[{self._extent(shape.extent)}]"
                if isinstance(shape, ListShape)
                else ""
            )
            names = [self._names[slot] for slot in ([line.run.name] if line.run else line.head)]
            text += declaration(
                shape.picture, names, self._extent(line.run.extent) if line.run else None, rows
            )
        if not any(shape.picture and shape.picture.separators for shape in shapes):
            text = _as_joined_words(text)
        return _scalar(text, _PLAIN_LINE)

    def _word(self, name: str) -> str:
        spelling = self._merged.values[name].form.spelling
        if not isinstance(spelling, Joined):
            return self._names[name]
        text = "".join(self._text(part) if isinstance(part, Name) else part.text for part in spelling.parts)
        return text if any(isinstance(part, Name) for part in spelling.parts) else f"'{text}'"

    def _run(self, run: Run) -> str:
        return f"{self._word(run.name)}[{self._extent(run.extent)}]" if run.is_array else self._word(run.name)

    def _extent(self, extent: Formula | Until | Rest) -> str:
        if isinstance(extent, Formula):
            return self._text(extent.term)
        return extent.text if isinstance(extent, Until) else ""

    def _domain(self, domain: Domain) -> str:
        spelling = domain.form.spelling
        if isinstance(spelling, Choices):
            return _choices(spelling)
        if isinstance(spelling, Pattern):
            return _pattern(spelling.regex)
        span = _scalar(self._range(domain), _PLAIN_IN_BRACES)
        match spelling:
            case Letters(alphabet, is_text):
                key = "text" if is_text or " " in alphabet else "chars"
                return f"{{{key}: {_scalar(alphabet, _PLAIN_ALPHABET)}, length: {span}}}"
            case Decimals(least, most):
                return f"{{decimal: {span}, places: {most if least == most else f'{least}..{most}'}}}"
            case Integers(digits) if digits:
                return f"{{integer: {span}, digits: {digits}}}"
        return _scalar(self._range(domain), _PLAIN_RULE)

    def _range(self, domain: Domain) -> str:
        low, high = self._ends(domain)
        return low if low == high and domain.kind is Kind.WORD else f"{low}..{high}"

    def _ends(self, domain: Domain) -> tuple[str, str]:
        return self._end(domain.ends["low"], "max"), self._end(domain.ends["high"], "min")

    def _end(self, end: End, tightest: str) -> str:
        limits = end.limits
        return self._text(limits[0] if len(limits) == 1 else call(tightest, *limits))


def _as_joined_words(line: str) -> str:
    """Say a line such as `'s' = "s", 'k'=k` by joined words, since without a list `"s"` is a fixed word."""
    quoted = re.sub(r'"(\w+)"', r"""'"'\1'"'""", line)
    return re.sub(r"'=(?! )", "='", quoted).replace("''", "")


def _choices(choices: Choices) -> str:
    """Print choices as `A | B` where the language allows that, and otherwise as a range or a pattern."""
    options = list(dict.fromkeys(choices.options))
    if len(options) == 1 and is_integer(choices):
        return f"{options[0]}..{options[0]}"
    if len(options) == 1 or any("|" in option or ".." in option for option in options):
        return _pattern("|".join(map(re.escape, options)))
    text = " | ".join(options)
    return text if is_integer(choices) or all(map(str.isalnum, options)) else _quoted(text)


def _pattern(regex: str) -> str:
    return f"{{pattern: {_quoted(regex)}}}"


def _scalar(text: str, plain: re.Pattern[str]) -> str:
    """Text as YAML, in quotes unless it is `plain`."""
    return text if plain.fullmatch(text) else _quoted(text)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
