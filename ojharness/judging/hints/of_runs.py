"""The hint for a run that failed."""

import os
import re
import signal
import sys

from ojharness.base.text import decode
from ojharness.execution.builds import Build
from ojharness.execution.programs.families import without_comments
from ojharness.execution.supervisors.protocol import Stop
from ojharness.judging.attempt import Attempt
from ojharness.judging.evidence import FailingLine, Hint, Trait
from ojharness.judging.failing_line.causes import hidden_function
from ojharness.judging.failing_line.comparators import loose_comparators
from ojharness.judging.hints.active_code import ActiveCode, active_code, main_text
from ojharness.judging.hints.of_files import MISSING_FILE, file_hint
from ojharness.judging.hints.of_outputs import output_hint
from ojharness.model import Problem, Source, Verdict

_LINES_TO_GIVE_UP = 3
_RULE = "a program may not start processes, use the network, or touch files outside its own folder"
# The system's own words for a refusal, and not those of a program that merely prints something like them.
_DENIAL = re.compile(
    r"Operation not permitted|Permission denied|Read-only file system|PermissionDenied|\bEACCES\b|\bEPERM\b|"
    r"operation not permitted|permission denied|Function not implemented|Cannot run program"
)
_CONFINED_CALL = re.compile(
    r"(?<![\w.>])(\w+[ \t]+)?(v?fork|system|popen|socket|posix_spawn|memfd_create)\s*\("
    r'(?!\s*"(?i:pause|cls|clear))'
)
# The compiler knows most other functions of C even without their headers.
_NOT_INT = dict.fromkeys(
    ["atof", "atol", "atoll", "strtol", "strtoll", "strtoull", "strtod", "bsearch"], "stdlib.h"
)
_NOT_INT |= {"strtok": "string.h"}
# A static C library calls these itself. A debug build's does not, so only the compiler's warning tells.
_HIDDEN = r"built-in function \W((?:str|mem)\w+)\W declared as non-function"
_NO_MAIN = r"Main method not found|Could not find or load main class|Main method is not static"
_NO_MODULE = (
    r"No module named '?([\w.]+)|Cannot find (?:module|package) '([^']+)|cannot load such file -- (\S+)"
)


def run_hint(problem: Problem, build: Build, attempt: Attempt, *, confined: bool) -> Hint:
    source, code = build.source, active_code(build.source)
    if source.call:
        return _hint_for_call(source, code, attempt, confined)
    if words := file_hint(problem, code, attempt) or _hint_if_uncalled(problem, source, attempt):
        return Hint(words)
    for name in re.findall(r"implicit declaration of function \W(\w+)", build.messages()):
        if name in _NOT_INT:
            return Hint(
                f"{name} is used without its header, so its result is taken for an int: "
                f"add #include <{_NOT_INT[name]}>"
            )
    is_unanswered = not attempt.conversation or attempt.conversation[-1].startswith(">")
    if attempt.stats.stop == Stop.WALL and problem.interactor and is_unanswered:
        return Hint(
            "it was waiting, and so was the interactor: "
            "is a flush missing in one of them, or a line break, or does one read too much?"
        )
    if attempt.stats.stop == Stop.WALL and (problem.interactor or attempt.output.size == 0):
        return Hint("it was waiting, not computing: is it reading past the input, or is a flush missing?")
    if attempt.stats.exit_code == -signal.SIGSEGV and (hidden := re.search(_HIDDEN, build.messages())):
        return Hint(f"it may be that {hidden_function(hidden[1])}")
    if attempt.verdict == Verdict.RTE:
        return _crash_hint(source, code, attempt, confined)
    if attempt.verdict != Verdict.WA:
        return Hint()
    never_called = (
        re.search(r"(?m)^def (main|solve)\b", code.text) if not attempt.stats.output_bytes else None
    )
    if never_called and len(re.findall(rf"\b{never_called[1]}\b", code.text)) == 1:
        return Hint(f"{never_called[1]}() is defined, but nothing calls it")
    return Hint(output_hint(problem, attempt))


def _hint_for_call(source: Source, code: ActiveCode, attempt: Attempt, confined: bool) -> Hint:
    """None of the hints about reading and printing applies."""
    from ojharness.judging.hints.of_calls import call_hint

    if (words := call_hint(attempt)) or attempt.verdict != Verdict.RTE:
        return Hint(words)
    return _crash_hint(source, code, attempt, confined)


def _hint_if_uncalled(problem: Problem, source: Source, attempt: Attempt) -> str:
    """As a script, a file that was meant to be called prints no answer, or lacks a name such as `List`."""
    lacks_name = attempt.verdict == Verdict.RTE and b"\nNameError" in attempt.stats.stderr
    if source.language.family != "python" or not (attempt.verdict == Verdict.WA or lacks_name):
        return ""
    from ojharness.judging.hints.of_calls import uncalled_hint

    return uncalled_hint(problem, main_text(source), attempt)


def is_refuted(hint: Hint, location: FailingLine) -> bool:
    """Whether it is a guess at why a program crashed that the failing line speaks against."""
    if hint.code == "denied call":
        if Trait.ASSERTION in location.traits:  # Its message quotes the program's condition.
            return not re.search(rf"{hint.call}|pid|fd|-1|>= ?0", location.message)
        is_its_null = hint.call == "popen" and Trait.POINTER in location.traits
        return not (is_its_null or 0 <= location.line - hint.line <= _LINES_TO_GIVE_UP)
    return hint.code == "loose comparator" and Trait.LOOSE_COMPARATOR not in location.traits


def _crash_hint(source: Source, code: ActiveCode, attempt: Attempt, confined: bool) -> Hint:
    stderr = decode(attempt.stats.stderr)
    last_words = "\n".join(line for line in stderr.splitlines()[-40:] if not line.startswith("    "))
    if re.search(_NO_MAIN, stderr):
        form = (
            "fun main()" if source.language.family == "kotlin" else "public static void main(String[] args)"
        )
        return Hint(f"the file has no `main` to start at: add `{form}`")
    if missing := re.search(_NO_MODULE, stderr):
        return Hint(_module_hint(source, missing[missing.lastindex or 0]))
    if MISSING_FILE.search(last_words):
        return Hint(_missing_file_hint(source, last_words, confined))
    if confined and _DENIAL.search(last_words):
        return Hint(f"the sandbox probably denied this: {_RULE}")
    if "RecursionError" in stderr and "setrecursionlimit" not in code.text and not source.call:
        return Hint("Python stops at 1,000 nested calls unless sys.setrecursionlimit raises that")
    if source.language.family != "c":
        return Hint()
    if confined and (hint := _denied_call_hint(code, attempt)):
        return hint
    if loose := [one for one in loose_comparators(without_comments(code.text)) if one.looks_like_one]:
        danger = "sorting may crash unless it is false for equal elements"
        return Hint(f"a comparator uses `{loose[0].operator}`: {danger}", "loose comparator")
    return Hint()


def _denied_call_hint(code: ActiveCode, attempt: Attempt) -> Hint | None:
    """A denied call only fails. The program must then give up by itself, or use the null that popen gives."""
    calls = list(_CONFINED_CALL.finditer(code.text))
    declared = {call[2] for call in calls if call[1] and call[1].strip() not in ("return", "else")}
    gave_up = attempt.stats.exit_code > 0 or attempt.stats.exit_code == -signal.SIGABRT
    gave_up &= not re.search(rb"terminate called|free\(\)|malloc|corrupt|smashing", attempt.stats.stderr)
    call = next((one for one in calls if one[2] not in declared and (gave_up or one[2] == "popen")), None)
    if call is None:
        return None
    name, line = call[2], code.line_of(call.start(2))
    text = f"the sandbox probably denied the call to {name} on line {line}: {_RULE}"
    return Hint(text, "denied call", name, line)


def _missing_file_hint(source: Source, words: str, confined: bool) -> str:
    line = next(line for line in reversed(words.split("\n")) if MISSING_FILE.search(line))
    named = re.search(
        r"""['"]([^'"]+)['"]|Exception: (.+?) \(No such|open (\S+): no such|@ \w+ - (\S+)""",
        line.partition('thread "main"')[2] or line,
    )
    if not named or MISSING_FILE.search(name := named[named.lastindex or 0]):  # Rust does not say which.
        return ""
    if os.path.isabs(name):
        return f"the sandbox hides {name}: {_RULE}" if confined and os.path.exists(name) else ""
    if source.call:
        return f"the function is called in an empty folder, so {name} is not there"
    if os.path.exists(os.path.join(os.path.dirname(source.path), name)):
        return f"the program runs in an empty folder, so {name} is not there; for the input, see --input-file"
    return f"there is no file {name}; if the problem has its input there, pass --input-file {name}"


def _module_hint(source: Source, module: str) -> str:
    top = module.partition(".")[0]
    if source.language.family == "python" and (module != top or top in sys.stdlib_module_names):
        return ""  # Its package was found, so the name is wrong.
    if source.language.family != "python":
        return f"{module} is not installed for the judge: pass its folder with --include"
    if os.path.isfile(os.path.join(os.path.dirname(source.path), f"{top}.py")):
        home = os.path.dirname(source.path) or "."
        if source.call:
            return f"{top}.py counts as a program of its own, so it cannot be imported"
        return (
            f"{top}.py reads input, so it counts as a program of its own: pass --include {home} to import it"
        )
    if source.language.python:
        return f"that Python has no {top}: install it there, or pass its folder with --include"
    remedy = "pass --python with a virtual environment that has it, or its folder with --include"
    return f"{top} is not installed for the judge: {remedy}"
