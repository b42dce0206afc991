"""Markdown's source, changed so that the rules for blocks and tables cannot tear a formula apart."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

_CODE_OR_FORMULA = re.compile(
    r"""(?msx) \$` (?P<of_github>[^`\n]+) `\$ | (?P<ticks>`++) (?:(?!\n\n).){1,2000}? (?P=ticks)
    | \\\( (?P<inline>(?:(?!\\\()[^\n]){1,2000}?) \\\) | \$\$\$ (?P<of_codeforces>[^$\n]+) \$\$\$
    | ^\\\[ (?P<block>(?:(?!\n\n|\\\[).){1,2000}?) \\\] (?=\ *$)
    | ^(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}
        (?:(?!\n\n).){1,2000}? \\end\{(?P=name)\})
    | \\. | (?P<comment><!--.*?(?:-->|\Z)) | (?P<display>\$\$(?:(?!\n\n).)+?\$\$)"""
)
_UNDER_A_HEADER = re.compile(r"(?=.*\|)(?=.*-)[ >|:-]+")
_BAR = re.compile(r"(?<!\\)\|")
_IN_A_CELL = re.compile(r"`[^`]+`|\$[^\s$](?:[^$]*[^\s$])?\$(?!\d)")


def prepared(text: str, code_lines: Sequence[Sequence[int]]) -> str:
    """Without comments, and with formulas spelt one way. Each of `code_lines` is a range, which stays."""
    lines = text.split("\n")
    _escape_bars_in_tables(lines, {number for first, end in code_lines for number in range(first, end)})
    text = "\n".join(lines)
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    starts, ends = ([offsets[span[side]] for span in code_lines] for side in (0, 1))
    pieces, done = [], 0
    while match := _CODE_OR_FORMULA.search(text, done):
        listing = bisect_right(starts, match.start()) - 1
        if listing >= 0 and match.start() < ends[listing]:
            pieces.append(text[done : ends[listing]])
            done = ends[listing]
        else:
            pieces += [text[done : match.start()], _changed(match)]
            done = match.end()
    return "".join(pieces) + text[done:]


def _changed(match: re.Match[str]) -> str:
    if match["comment"] and match[0].endswith("-->"):
        return ""
    if tex := " ".join((match["inline"] or match["of_codeforces"] or match["of_github"] or "").split()):
        return f"${tex}$"
    if tex := " ".join((match["block"] or match["environment"] or "").split()):
        return f"$${tex}$$"
    if match["display"] and "\n" in match[0] and "\n>" not in match[0]:  # Its lines may start with + or -.
        return re.sub(r"(?<!\\)%.*\n|\n", " ", match[0])
    return match[0]


def _escape_bars_in_tables(lines: list[str], code_lines: set[int]) -> None:
    columns = 0  # Of the table that the line is in.
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if not line.strip(" >") or number in code_lines:
            columns = 0
        elif not columns and _UNDER_A_HEADER.fullmatch(following):
            columns = len(re.findall("-+", following))
        if columns:
            lines[number] = _row_of(columns, line)


def _row_of(columns: int, line: str) -> str:
    """`$|s| < 9$` would otherwise be three cells, and the cells beyond the last column would be dropped."""
    line = _IN_A_CELL.sub(lambda span: _BAR.sub(r"\\|", span[0]), line)
    start, end = len(line) - len(line.lstrip(" >").removeprefix("|")), len(line.rstrip().removesuffix("|"))
    cells = _BAR.split(line[start:end])
    if "".join(cells[columns:]).strip():
        cells[columns - 1 :] = [r"\|".join(cells[columns - 1 :])]
    return line[:start] + "|".join(cells) + line[max(start, end) :]
