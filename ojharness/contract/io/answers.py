"""Outputs cut into one answer for each case, put together again, and explained when malformed."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from ojharness.contract.io.read_case import case_reader
from ojharness.contract.io.read_frame import read_framed, refuse_leftover
from ojharness.contract.io.reader import reads_by_line
from ojharness.contract.io.tokens import Depth
from ojharness.contract.language.cursor import TOKEN, Cursor, line_and_column
from ojharness.contract.language.faults import InputFault
from ojharness.contract.language.tree import Case, Contract, Label

_LINE_END = re.compile(rb"[ \t\r]*\n")
_LAST_BLANK_LINE = re.compile(rb"(?<=\n)[ \t\r]*\n\Z")


def split_answer(output: Contract, cases: Sequence[Case], data: bytes) -> list[bytes]:
    """Cut an output into one slice for each answer that can be followed, then the rest, if any.

    The slices add up to `data`.
    """
    ends = _cuts_by_layout(output, cases, data) if output.has_layout else _cuts_by_label(output, data)
    cuts = [0, *ends[: len(cases)]]
    if data[cuts[-1] :].strip():
        cuts.append(len(data))
    elif len(cuts) > 1:
        cuts[-1] = len(data)
    return [data[start:stop] for start, stop in pairwise(cuts)]


def _cuts_by_layout(output: Contract, cases: Sequence[Case], data: bytes) -> list[int]:
    """Where each answer ends: after its last token and the line ends that belong to it."""
    cursor, read_case = Cursor(data, reads_by_line(output)), case_reader(output, Depth.COUNTS)
    matches, cuts, cut = TOKEN.finditer(data), [], 0
    for number, case in enumerate(cases, 1):
        start = cursor.at
        cursor.template = [b""]
        try:
            read_framed(cursor, output.frame, number, read_case, dict(case))
        except (InputFault, KeyError):  # A key is missing if the cases were not read from a file.
            break
        template = b"".join(cursor.template)
        line_ends = len(template) - len(template.rstrip(b"\n"))
        if cursor.at > start:
            cut = next(islice(matches, cursor.at - start - 1, None)).end()
        elif output.frame.blank_line == "between" and number > 1:
            line_ends -= 1  # That blank line went to the answer before.
        if output.frame.blank_line == "between":
            line_ends += 1
        for _ in range(line_ends):
            if not (match := _LINE_END.match(data, cut)):
                break
            cut = match.end()
        cuts.append(cut)
    return cuts


def _cuts_by_label(output: Contract, data: bytes) -> list[int]:
    if not output.frame.label:
        return []
    labels = re.finditer(rb"(?m)^" + _label_pattern(output.frame.label), data)
    return [match.start() for match in labels][1:]


def _label_pattern(label: Label) -> bytes:
    return re.escape(label.before.encode()) + rb"([0-9]+)" + re.escape(label.after.encode())


def join_answers(output: Contract, pieces: list[bytes]) -> bytes:
    """Join some slices from `split_answer` into the answer file of just their cases, labelled anew."""
    frame, joined = output.frame, []
    for number, piece in enumerate(pieces, 1):
        if frame.label and (match := re.match(rb"\s*" + _label_pattern(frame.label), piece)):
            piece = b"%s%d%s" % (piece[: match.start(1)], number, piece[match.end(1) :])
        if piece and not piece.endswith(b"\n"):
            piece += b"\n"
        if frame.blank_line in ("after", "between"):
            piece = _LAST_BLANK_LINE.sub(b"", piece)
            if frame.blank_line == "after" or number < len(pieces):
                piece += b"\n"
        joined.append(piece)
    return b"".join(joined)


def explain_output(output: Contract, cases: Sequence[Case], data: bytes) -> str | None:
    """Why the output does not fit its contract, whitespace aside. None if it fits."""
    if not output.has_layout:
        return None
    cursor, read_case = Cursor(data, reads_by_line(output)), case_reader(output, Depth.RULES)
    case_number = None
    try:
        for number, case in enumerate(cases, 1):
            case_number = number if len(cases) > 1 else None
            read_framed(cursor, output.frame, number, read_case, dict(case))
        case_number = None
        refuse_leftover(cursor)
    except InputFault as fault:
        if not cursor.tokens:
            return "the output is empty"
        fault.case = case_number
        fault.cause = fault.cause.replace("the file ends", "the output ends")
        token = min(cursor.at if fault.token is None else fault.token, len(cursor.tokens) - 1)
        return f"line {line_and_column(data, cursor.offset(token))[0]}: {fault.message}"
    return None
