"""A problem's validators, checker and solutions in the shape that Kattis calls them in."""

import re
import shlex
from pathlib import Path

from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.hooks import PythonModule
from ojharness.model import Comparison, Helper, Problem, Source, Verdict

PackageFiles = dict[str, bytes]

_FOLDERS = {
    (Verdict.AC,): "accepted",
    (Verdict.WA,): "wrong_answer",
    (Verdict.TLE,): "time_limit_exceeded",
    (Verdict.RTE, Verdict.MLE, Verdict.OLE): "run_time_error",
}

# Kattis passes the input, the answer and a feedback folder, and pipes the output in.
_FUNCTION_CHECKER = """\
#!/usr/bin/env python3
import sys

{definition}


def text(data):
    return data.decode("utf-8", "backslashreplace")


with open(sys.argv[1], "rb") as given, open(sys.argv[2], "rb") as answer:
    said = check(text(given.read()), text(sys.stdin.buffer.read()), text(answer.read()))
if said is None or said == 1:
    sys.exit(42)
with open(sys.argv[3] + "/judgemessage.txt", "w", encoding="utf-8") as message:
    print(said, file=message)
sys.exit(43)
"""
_LINES = """\
def lines(text):
    return [line.rstrip(" \\t\\r\\v\\f") for line in text.rstrip(" \\t\\r\\v\\f\\n").split("\\n")]


def check(given, output, answer):
    return None if lines(output{fold}) == lines(answer{fold}) else "the lines differ\""""

_JAVA_LAUNCHER = b"""\
public class Main {
    public static void main(String[] args) throws Throwable {
        %s.main(args);
    }
}
"""

_TESTLIB_VALIDATOR = '#!/bin/sh\n{program} "$@" && exit 42\nexit 43\n'
_TESTLIB_CHECKER = """\
#!/bin/sh
cat > "$3/output"
{program} "$1" "$3/output" "$2" 2> "$3/judgemessage.txt"
"""
_TESTLIB_INTERACTOR = '#!/bin/sh\n{program} "$1" "$3/output" "$2" 2> "$3/judgemessage.txt"\n'
_TESTLIB_VERDICT = """\
code=$?
rm -f "$3/output"
grep -q '^partially correct (100)' "$3/judgemessage.txt" && exit 42
grep -q '^partially correct' "$3/judgemessage.txt" && exit 43
# The fourth argument is the score that counts as full marks.
[ $code = 7 ] && [ -n "$4" ] &&
    awk -v full="$4" '$1 == "points" && $2 >= full * 0.999999 { ok = 1 } END { exit !ok }' \\
        "$3/judgemessage.txt" && exit 42
case $code in 0) exit 42 ;; 1 | 2 | 4 | 7 | 8) exit 43 ;; esac
exit 1
"""


def input_validators(problem: Problem) -> PackageFiles:
    if not (problem.input or problem.validators):
        raise UsageError(
            f"{problem.id} has no contract and no validator, and a Kattis package must validate its inputs"
        )
    files: PackageFiles = {}
    if problem.input:
        from ojharness.contract.standalone.source import validator_source

        hook = problem.check
        source = validator_source(problem.input, (hook.module.name, hook.name) if hook else None)
        files |= _python_folder("input_validators/contract", source, hook.module if hook else None)
    for number, helper in enumerate(problem.validators, 1):
        files |= _helper(f"input_validators/validator{number}", helper, _TESTLIB_VALIDATOR)
    return files


def output_validator(problem: Problem) -> tuple[PackageFiles, list[str]]:
    """A custom validator's files, or else the flags of the default one."""
    folder = "output_validators/checker"
    if problem.interactor:
        if problem.checkers or problem.check_function:
            raise UsageError(
                f"{problem.id} has both an interactor and a checker, and a Kattis package can hold only one"
            )
        return _helper(folder, problem.interactor, _TESTLIB_INTERACTOR + _TESTLIB_VERDICT), []
    if problem.checkers:
        return _helper(folder, problem.checkers[0], _TESTLIB_CHECKER + _TESTLIB_VERDICT), []
    if hook := problem.check_function:
        source = _FUNCTION_CHECKER.format(definition=f"from {hook.module.name} import {hook.name} as check")
        return _python_folder(folder, source, hook.module), []
    if problem.comparison.mode == "lines":
        definition = "\n" + _LINES.format(fold=".lower()" if problem.comparison.ignore_case else "")
        return _python_folder(folder, _FUNCTION_CHECKER.format(definition=definition), None), []
    return {}, _flags(problem.comparison)


def full_marks(problem: Problem, points: float | None) -> dict[str, object]:
    """The group setting that tells a wrapped testlib program's script which score accepts a test."""
    helpers = [problem.interactor] if problem.interactor else problem.checkers
    if not any(helper.protocol == "testlib" for helper in helpers):
        return {}
    # On a test that is worth nothing, any score above zero does.
    full = {"fraction": 1, "percent": 100}.get(
        problem.checker_scores, None if points is None else points or 1e-9
    )
    return {} if full is None else {"output_validator_flags": f"{full:.12g}"}


def submissions(problem: Problem, notes: list[str]) -> PackageFiles:
    files: PackageFiles = {}
    for solution in problem.solutions:
        source, expectation = solution.source, solution.expectations[0]
        kind = "partially_accepted" if expectation.partial else _FOLDERS.get(expectation.required)
        if kind is None:
            notes.append(f"left out {source.path}: Kattis has no folder for {expectation.label}")
            continue
        own = _own_files(source)
        stem = re.sub(r"[^A-Za-z0-9_]+", "_", Path(source.path).stem)
        while any(
            name.startswith((f"submissions/{kind}/{stem}/", f"submissions/{kind}/{stem}.")) for name in files
        ):
            stem += "_"
        # Kattis starts the class that is called Main, or that a lone file is named after.
        needs_main = source.language.family == "java" and (len(own) > 1 or source.entry != stem)
        if needs_main and source.entry.lower() != "main":
            own["Main.java"] = _JAVA_LAUNCHER % source.entry.replace("$", ".").encode()
        if len(own) == 1 and not needs_main:
            files[f"submissions/{kind}/{stem}{Path(next(iter(own))).suffix}"] = next(iter(own.values()))
        else:
            files |= {f"submissions/{kind}/{stem}/{name}": data for name, data in own.items()}
    if not any(name.startswith("submissions/accepted/") for name in files):
        raise UsageError(f"{problem.id} has no right solution, and a Kattis package needs one")
    return files


def _flags(comparison: Comparison) -> list[str]:
    flags = [] if comparison.ignore_case else ["case_sensitive"]
    flags += ["space_change_sensitive"] if comparison.mode == "exact" else []
    for kind in ("absolute", "relative"):
        if (bound := getattr(comparison.tolerance, kind, None)) is not None:
            flags += [f"float_{kind}_tolerance", repr(bound)]
    return flags


def _own_files(source: Source) -> PackageFiles:
    """Kattis starts the file called `main`, and takes a Python file for Python 2 unless told."""
    files = {name: blob.read() for name, blob in source.files}
    if source.language.family == "java" or not source.units:
        return files
    main = files.pop(source.main)
    if source.language.family == "python" and not re.match(rb"#![^\n]*python3", main):
        main = b"#!/usr/bin/env python3\n" + main
    ending = Path(source.main).suffix.replace(".cjs", ".js")
    return {Path(source.main).with_name(f"main{ending}").as_posix(): main, **files}


def _python_folder(folder: str, main: str, module: PythonModule | None) -> PackageFiles:
    files = {f"{name}.py": to_unix(blob.read()) for name, blob in (module.files if module else ())}
    if "main.py" in files:
        raise UsageError(
            f"{module and module.path} or a module that it imports is called main.py; rename that to export"
        )
    return {f"{folder}/{name}": data for name, data in {"main.py": main.encode(), **files}.items()}


def _helper(folder: str, helper: Helper, wrapper: str) -> PackageFiles:
    """A testlib program gets scripts that build it and translate its arguments and exit codes."""
    source, language = helper.source, helper.source.language
    if helper.protocol == "kattis":
        return {f"{folder}/{name}": data for name, data in _own_files(source).items()}
    files = {name: blob.read() for name, blob in source.files}
    here = '"$(dirname "$0")"/'
    if language.family == "python":
        build, program = "", f"python3 {here}{shlex.quote(source.main)}"
    elif language.family == "c":
        compiler = "gcc -O2" if language.id == "c" else "g++ -O2 -std=gnu++17"
        compiler += " -idirafter ." * ("-idirafter" in language.compile)
        build, program = f"{compiler} -o program {shlex.join(source.units)} -lm\n", f"{here}program"
    else:
        raise UsageError(f"{source.path}: a testlib program can be exported only in C, C++ or Python")
    files |= {
        "build": f'#!/bin/sh\ncd "$(dirname "$0")" || exit 1\n{build}'.encode(),
        "run": wrapper.replace("{program}", program).encode(),
    }
    return {f"{folder}/{name}": data for name, data in files.items()}
