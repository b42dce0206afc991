"""DOMjudge's `@EXPECTED_RESULTS@:` tag, which lists the verdicts that a submission may end with."""

import re

from ojharness.base.diagnostics import Diagnostics
from ojharness.model import Expectation, Source, Verdict
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.solutions import AC, CRASHED, MLE, OLE, TLE, WA

_TAG = re.compile(rb"(?i)@EXPECTED_RESULTS@:([\w, \t-]*)")
_VERDICTS: dict[str, tuple[Verdict, ...]] = {
    **dict.fromkeys(("CORRECT", "ACCEPTED"), (AC,)),
    **dict.fromkeys(("WRONG_ANSWER", "NO_OUTPUT", "PRESENTATION_ERROR"), (WA,)),
    **dict.fromkeys(("TIMELIMIT", "TIME_LIMIT_EXCEEDED"), (TLE,)),
    **dict.fromkeys(("RUN_ERROR", "RUN_TIME_ERROR", "RUNTIME_ERROR"), CRASHED),
    "MEMORY_LIMIT": (MLE,),
    "OUTPUT_LIMIT": (OLE,),
    "COMPILER_ERROR": (Verdict.CE,),
}


def tagged_expectation(source: Source, diagnostics: Diagnostics) -> Expectation | None:
    tag = next(filter(None, (_TAG.search(blob.read()) for _, blob in source.files)), None)
    listed: list[tuple[Verdict, ...]] = []
    for word in re.findall(r"\w[\w-]*", tag[1].decode()) if tag else ():
        if verdicts := _VERDICTS.get(word.upper().replace("-", "_")):
            listed.append(verdicts)
        else:
            report_ignored(
                diagnostics, f"'{word}' in {source.path}", "@EXPECTED_RESULTS@ has no such verdict"
            )
    if not listed:
        return None
    required = tuple(dict.fromkeys(verdict for verdicts in listed for verdict in verdicts))
    label = " or ".join(dict.fromkeys(verdicts[0] for verdicts in listed))
    return Expectation(required, tuple(dict.fromkeys((AC, *required))), label)
