"""Tells a sample's answer from the explanation after it, in plain text, which has no markup to do so."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ojharness.problems.formats.statements.copied_formulas import Damage, mathml_end, with_whole_lines
from ojharness.problems.formats.statements.text_samples import SENTENCE, asks_for_one_line, is_sentence

_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_QUOTED = re.compile("[\"“'`‘「](.+?)[\"”'`’」]")
_ABOUT_EMPTINESS = re.compile(r"\b(answer|output|may|can|should|will)\b.* (empty|nothing|blank)\b.*\.$")
_EXPLAINS = re.compile(
    r"(?i)^\W*(explanation|note that|because|here,|for (example|instance)|we (can|should))"
    r"|\b(first|second|third|last|this|above) (sample|example|test|case|query)|\b(sample|example) (in|out)put"
    r"|\b(figure|picture) (below|above|\d)|[≤≦×⋅→]|\\[a-z]{2}|\$.*[_^].*\$|"
    r"[のこ]例|入力例|样例|解释|説明"
)
_ASKS_FOR_TEXT = re.compile(
    r"(?i)\b(print|output|write|and|then|followed by) (an?|the) (\w+ )?(message|sentence|greeting|phrase)"
)
_ASKS_FOR_GAPS = re.compile(r"(?i)\b(blank|empty) lines?|空行")
_ASKS_FOR_MORE = re.compile(r"(?i)\b(and|then|also|followed|finally)\b")
_ASKS_FOR_A_VALUE = re.compile(r"(?i)\b(line|integer|number|word|string|sum|value)\b")
_PLACEHOLDER = r"(?:[-\d.]+|\W{0,2}\w(?:_\w+)?\W{0,2}|<\w+>)"
_IDEOGRAPH = re.compile(r"[\u3040-\u9fff]")
# No answer on AtCoder has such a line.
_LIKE_A_REMARK = re.compile(r"\w.* .*[\w)}][.,:]$|\w.*=|\\[a-z]{2}|\b[a-z]{2,} (\S+ )*(is|are|the) ")
_LOOKAHEAD = 60
_LONG_LINE = 10  # Words. An answer of bare values has no such line.


class TextSample(NamedTuple):
    """A sample's input, and the lines from the start of its answer to the next heading."""

    given: str
    lines: list[str]
    is_closed: bool = False  # Whether its explanation, if it has one, has a place of its own.


class AnswerEnd(NamedTuple):
    """The line at which an explanation or the page's footer begins, or may begin."""

    at: int
    is_certain: bool = True


class AnswerFinder(NamedTuple):
    """Finds where the answers of one statement end."""

    described: str  # The statement's Output part.
    samples: Sequence[TextSample]
    damage: Damage
    explains_in_place: bool  # Whether it is from a site that explains each answer under no heading.

    def end_of(self, sample: TextSample) -> AnswerEnd:
        lines = sample.lines
        if self.explains_in_place:
            return AnswerEnd(
                next((at for at in range(len(lines)) if self._is_remark(sample, at)), len(lines))
            )
        if lines and _ABOUT_EMPTINESS.search(lines[0]) and not self._is_quoted(lines[0]):
            return AnswerEnd(0, is_certain=False)
        for at in range(1, len(lines)):
            line = self._as_prose(sample, at)
            if not line or self._is_quoted(line) or _goes_on_with_a_pattern(lines, at):
                continue
            is_answer = self._seems_answer(sample, at, line)
            is_explanation = self._seems_explanation(lines, at, line)
            if is_explanation or not is_answer:
                return AnswerEnd(at, is_answer != is_explanation)
        return AnswerEnd(len(lines))

    def _is_remark(self, sample: TextSample, at: int) -> bool:
        """Whether a line is running text, on a site whose answers are bare values. An answer may be empty."""
        line = sample.lines[at].strip()
        if not at:
            is_full = len(line.split()) > 4 and is_sentence(line) and line.endswith(".")
            return (is_full or bool(_ABOUT_EMPTINESS.search(line))) and not self._is_quoted(line)
        if _LIKE_A_REMARK.search(line) and not _LIKE_A_REMARK.search(sample.lines[0]):
            return True
        return bool(prose := self._as_prose(sample, at)) and not self._is_quoted(prose)

    def _as_prose(self, sample: TextSample, at: int) -> str:
        """The line with its formulas mended, if it may be running text. Else nothing."""
        lines = sample.lines
        may_be_formula = self.damage.has_mathml and mathml_end(lines, at)
        if not (_WORD.search(lines[at]) or re.search(r"[=$]|\.$", lines[at]) or may_be_formula):
            return ""
        mended = with_whole_lines("\n".join(lines[at : at + _LOOKAHEAD]), self.damage)
        line = mended.split("\n", 1)[0].strip()
        words, before = _WORD.findall(line), " ".join(lines[:at])
        is_set_off = not lines[at - 1].strip() and not re.search("[a-z]{2} |=", before)
        is_equation = "=" in line and "=" not in before and (is_set_off or line.endswith("."))
        if is_equation or (is_set_off and is_sentence(line)):
            return line
        if _EXPLAINS.search(line) and not _EXPLAINS.search(before):
            return line
        if not words or {*words} <= {*_WORD.findall(f"{before} {sample.given}")}:
            return ""
        opening = lines[0].split()
        if len(opening) > 1 and line.split()[0] == opening[0] and line[0].isalpha():
            return ""  # As "Case 2:" follows "Case 1:".
        if SENTENCE.search(line) and (
            line[0].isupper() or line.endswith((".", ":", "。")) or not line.isascii()
        ):
            return line
        if len(words) > 3 and " " in line and not _WORD.search(before):
            return line
        is_name = words[0].istitle() and len(words[0]) > 3 and not _WORD.search(before)
        stands_out = line.endswith(":") or is_name or not (lines[at - 1].strip() or line.islower())
        return line if stands_out and words[0] not in _WORD.findall(self.described) else ""

    def _is_quoted(self, line: str) -> bool:
        """Whether the Output part has the line, or quotes its first words. A number stands for a name."""
        if not (words := _WORD.findall(line)):
            return False
        pattern = _PLACEHOLDER.join(map(re.escape, _NUMBER.split(line.rstrip("."))[:8]))
        has_wording = len(words) > 1 or not _NUMBER.search(line)
        if has_wording and re.search(rf"(?<!\w){pattern}(?!\w)", self.described):
            return True
        return len(words) > 1 and " ".join(words[:3]) in " ".join(_QUOTED.findall(self.described))

    def _seems_answer(self, sample: TextSample, at: int, line: str) -> bool:
        is_adjacent = bool(sample.lines[at - 1].strip())
        if not (is_adjacent or _ASKS_FOR_GAPS.search(self.described)):
            return False
        if sample.is_closed or _ASKS_FOR_TEXT.search(self.described):
            return True
        others = [one.lines for one in self.samples if one.lines != sample.lines]
        return is_adjacent and any(_wording(line) in map(_wording, lines) for lines in others)

    def _seems_explanation(self, lines: list[str], at: int, line: str) -> bool:
        answer = [one for one in lines[:at] if one.strip()]
        has_prose = any(SENTENCE.search(one) for one in answer)
        size = len(_WORD.findall(line)) + len(_IDEOGRAPH.findall(line))
        if _EXPLAINS.search(line) or (size >= _LONG_LINE and not has_prose):
            return True
        if _ASKS_FOR_MORE.search(self.described) or _ASKS_FOR_GAPS.search(self.described):
            return False
        if (
            len(answer) == 1
            and asks_for_one_line(self.described)
            and _ASKS_FOR_A_VALUE.search(self.described)
        ):
            return True
        has_gaps = "\n\n" in "\n".join(one.strip() for one in lines[:at]).strip()
        return not (lines[at - 1].strip() or has_gaps)


def _goes_on_with_a_pattern(lines: list[str], at: int) -> bool:
    """Whether a line stands under a label such as "Case 1:", or the answer's next label is yet to come."""
    if lines[at - 1].rstrip().endswith(":") and _WORD.search(lines[at - 1]):
        return True
    label = re.match(r"([^\W\d_]\D*)1\b", lines[0])
    if label is None:
        return False
    numbers = (re.match(rf"{re.escape(label[1])}(\d{{1,6}})\b", line) for line in lines)
    places = [(place, int(number[1])) for place, number in enumerate(numbers) if number]
    count = sum(place < at for place, _ in places)
    return count < len(places) and places[count][1] == count + 1


def _wording(line: str) -> str:
    return _NUMBER.sub("0", line.strip())
