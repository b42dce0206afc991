"""A Kattis output validator that runs a problem's own interactor and checkers, as adapter.json lists them.

It is copied into packages, and needs nothing but Python 3.8. After the input, the answer and the feedback
folder it takes these flags:

    worth=N      the points that the test is worth to its checker
    partial      accept an output that earns only a part of them
    score=N      write score.txt, where full marks are N; without it a part goes to score_multiplier.txt
    threshold=N  the highest cost that passes, where a CMS checker reports costs
    arg=WORD     an argument for the checker, in percent-encoding
"""

from __future__ import annotations

import contextlib
import importlib
import json
import math
import os
import re
import select
import shutil
import subprocess
import sys
import time
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

from ojharness.judging.testlib import CheckerVerdict, read_statement

HERE = os.path.dirname(os.path.abspath(__file__))
ROUNDING = 1e-9
LAST_WORDS_BYTES = 1 << 16
PATIENCE_S = 0.25
NUMBER = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


class Fault(Exception):
    """A helper failed, so there is no verdict."""


class Judgement(NamedTuple):
    """Whether an output is right, and the share of the test's points that it earns."""

    is_right: bool
    share: float
    message: str = ""


def verdict_only(is_right: bool, message: str = "") -> Judgement:
    return Judgement(is_right, float(is_right), message)


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def as_text(data: bytes) -> str:
    return data.decode("utf-8", "backslashreplace")


def as_number(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None


class Validation:
    """One output, or one conversation, on one test."""

    def __init__(self, settings: dict[str, Any], arguments: list[str]) -> None:
        self.settings = settings
        self.input, self.answer, self.feedback = map(os.path.abspath, arguments[:3])
        pairs = [word.partition("=")[::2] for word in arguments[3:]]
        self.flags = dict(pairs)
        self.checker_args = [unquote(value) for key, value in pairs if key == "arg"]
        self.worth = float(self.flags.get("worth", 0))
        self.output, self.said, self.printed = map(self.in_feedback, ("output", "stderr", "stdout"))

    def in_feedback(self, name: str) -> str:
        return os.path.join(self.feedback, name)

    def judge(self) -> Judgement:
        interactor = self.settings.get("interactor")
        try:
            with open(self.output, "wb") as output:
                if not interactor:
                    shutil.copyfileobj(sys.stdin.buffer, output)
            judgement = self.ask(interactor, converses=True) if interactor else verdict_only(True)
            for checker in self.settings["checkers"]:
                if judgement.is_right:
                    judgement = self.ask(checker)
            return judgement
        finally:
            for path in (self.output, self.said, self.printed):
                with contextlib.suppress(FileNotFoundError):
                    os.remove(path)

    def ask(self, helper: dict[str, Any], converses: bool = False) -> Judgement:
        protocol = helper["protocol"]
        if protocol == "comparison":
            return verdict_only(*compare(helper, read(self.answer), read(self.output)))
        if protocol == "function":
            return self.ask_function(helper)
        if protocol == "kattis":
            return self.ask_kattis(helper, converses)
        return self.ask_cms(helper) if protocol == "cms" else self.ask_testlib(helper, converses)

    def run(
        self, helper: dict[str, Any], args: list[str], converses: bool, given: str = os.devnull
    ) -> tuple[int, str]:
        """The exit code and the last words."""
        command = [word.replace("{here}", HERE) for word in helper["command"]] + args
        with open(given, "rb") as stdin, open(self.printed, "wb") as stdout, open(self.said, "wb") as stderr:
            streams: tuple[IO[bytes] | None, ...] = (None, None) if converses else (stdin, stdout)
            # SIGPIPE stays ignored, so that an interactor outlives a solution that has gone.
            process = subprocess.Popen(
                command,
                stdin=streams[0],
                stdout=streams[1],
                stderr=stderr,
                cwd=helper.get("folder", "").replace("{here}", HERE) or None,
                restore_signals=False,
            )
            if converses:  # The solution sees the end of its input only once both of us have let go.
                os.dup2(stdout.fileno(), 1)
        code = process.wait()
        words = as_text((read(self.said) or read(self.printed))[-LAST_WORDS_BYTES:])
        if code == 1 and words.startswith("Error occurred during initialization of VM"):  # No rejection.
            raise Fault(words)
        return code, words

    def ask_function(self, helper: dict[str, Any]) -> Judgement:
        sys.path.insert(0, os.path.join(HERE, "checker"))
        sys.modules.pop(helper["module"], None)  # It may be named like a library that is loaded.
        function = getattr(importlib.import_module(helper["module"]), helper["function"])
        said = function(*(as_text(read(path)) for path in (self.input, self.output, self.answer)))
        if said is None or isinstance(said, (bool, str)):
            return verdict_only(said is None or said is True, said if isinstance(said, str) else "")
        if not isinstance(said, (int, float)):
            raise Fault(f"the checker returned {said!r:.60}, and not None, a reason or a fraction")
        return self.on_score(str(said), "fraction", "")

    def ask_kattis(self, helper: dict[str, Any], converses: bool) -> Judgement:
        args = [self.input, self.answer, self.feedback + os.sep, *self.checker_args]
        code, words = self.run(helper, args, converses, self.output)
        scores = []
        for name, unit in (("score.txt", self.settings["unit"]), ("score_multiplier.txt", "fraction")):
            if os.path.exists(self.in_feedback(name)):
                scores.append((as_text(read(self.in_feedback(name))).strip(), unit))
                os.remove(self.in_feedback(name))
        if code not in (42, 43):
            raise Fault(f"a helper ended with {code}, not 42 or 43: {words}")
        if code == 43 or not scores:
            return verdict_only(code == 42, words)
        if len(scores) > 1:
            raise Fault("a helper wrote both score.txt and score_multiplier.txt")
        return self.on_score(*scores[0], words)._replace(is_right=True)

    def ask_cms(self, helper: dict[str, Any]) -> Judgement:
        code, words = self.run(helper, [self.input, self.answer, self.output], False)
        outcome = as_number(as_text(read(self.printed)).partition("\n")[0])
        if code or outcome is None:
            raise Fault(f"the checker failed with exit code {code}, or printed no outcome: {words}")
        if self.settings["unit"] == "ignored":
            return verdict_only(0 < outcome <= float(self.flags.get("threshold", "inf")), words)
        return self.on_score("1" if abs(outcome - 1) < ROUNDING else str(outcome), "fraction", words)

    def ask_testlib(self, helper: dict[str, Any], converses: bool) -> Judgement:
        def statement_on(output: str) -> CheckerVerdict:
            args = [self.input, output, self.answer, *([] if converses else self.checker_args)]
            return read_statement(*self.run(helper, args, converses))

        said, unit = statement_on(self.output), self.settings["unit"]
        if said.kind == "failed":
            raise Fault(f"a helper failed: {said.message}")
        if said.kind == "partial":
            return self.on_score(str(min(int(said.value), 100)), "percent", said.message)
        if said.kind != "points":
            return verdict_only(said.kind == "accepted", said.message)
        is_number, jury = as_number(said.value) is not None, None
        # Where nothing says what full marks are, they are what the answer itself gets.
        if not converses and not (is_number and (self.worth or unit in ("fraction", "percent"))):
            theirs = statement_on(self.answer)
            if theirs.kind == "points" and not is_number and theirs.value == said.value:
                return verdict_only(True, said.message)
            jury = as_number(theirs.value) if theirs.kind == "points" else None
        return self.on_score(said.value, unit, said.message, jury)

    def on_score(self, text: str, unit: str, message: str, jury: float | None = None) -> Judgement:
        value = as_number(text)
        if value is None:
            raise Fault(f"a helper gave a score that is not a number: {text!r:.60}")
        full, slack = {"fraction": (1, 0), "percent": (100, 0)}.get(unit, (self.worth, ROUNDING))
        if not full:
            return verdict_only(value > 0 if jury is None else value >= jury - ROUNDING, message)
        if not 0 <= value <= full + slack:
            raise Fault(f"a helper gave a score of {value:g}, where the most is {full:g}")
        is_right = value >= full - slack
        return Judgement(is_right, 1.0 if is_right else value / full, message)

    def report(self, judgement: Judgement) -> int:
        """Writes the feedback, and returns the exit code."""
        self.write("judgemessage.txt", judgement.message.strip())
        is_partial = "partial" in self.flags
        if not (judgement.is_right or (is_partial and judgement.share > 0)):
            return 43
        share = judgement.share if is_partial else 1.0
        if "score" in self.flags:
            self.write("score.txt", f"{share * float(self.flags['score']):.9f}")
        elif share < 1:
            self.write("score_multiplier.txt", f"{share:.15f}")
        return 42

    def write(self, name: str, text: str) -> None:
        if text:
            with open(self.in_feedback(name), "a", encoding="utf-8", errors="backslashreplace") as file:
                print(text, file=file)


def compare(rules: dict[str, Any], answer: bytes, output: bytes) -> tuple[bool, str]:
    """Whether they match under a built-in comparison, and where they do not."""
    if rules["ignore_case"]:
        answer, output = answer.lower(), output.lower()
    unit = "token" if rules["mode"] == "tokens" else "line"
    wanted, given = (pieces_of(text, rules["mode"]) for text in (answer, output))
    for index in range(min(len(wanted), len(given))):
        if wanted[index] != given[index] and not is_close(wanted[index], given[index], rules):
            shown = [as_text(pieces[index][:60]) for pieces in (wanted, given)]
            return False, f"{unit} {index + 1}: expected {shown[0]!r}, got {shown[1]!r}"
    is_whole = len(wanted) == len(given)
    return is_whole, "" if is_whole else f"expected {len(wanted)} {unit}s, got {len(given)}"


def pieces_of(text: bytes, mode: str) -> list[bytes]:
    if mode == "tokens":
        return text.split()
    if mode == "exact":
        return text.split(b"\n")
    lines = text.rstrip().split(b"\n")
    return [line.rstrip() if mode == "lines" else b" ".join(line.split()) for line in lines]


def is_close(wanted: bytes, given: bytes, rules: dict[str, Any]) -> bool:
    """Near the bound it decides in decimal, so that an error of exactly the tolerance is allowed."""
    if not ("absolute" in rules and NUMBER.fullmatch(wanted) and NUMBER.fullmatch(given)):
        return False
    ours, theirs = float(wanted), float(given)
    excess = abs(ours - theirs) - max(rules["absolute"], rules["relative"] * abs(ours))
    # PyPy's decimals refuse thousands of digits.
    if abs(excess) > 1e-14 * (abs(ours) + abs(theirs)) + 1e-300 or max(len(wanted), len(given)) > 2000:
        return bool(excess <= 0)
    import decimal

    with decimal.localcontext(decimal.Context(prec=2000, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)):
        try:
            exact, absolute, relative = map(
                decimal.Decimal, (wanted.decode(), repr(rules["absolute"]), repr(rules["relative"]))
            )
            unseen = min(abs(exact) / 2**65, decimal.Decimal("1e-20"))
            return abs(exact - decimal.Decimal(given.decode())) <= max(
                absolute, relative * abs(exact), unseen
            )
        except ArithmeticError:
            return False


def let_the_solution_end() -> None:
    """BAPCtools objects to being accepted first. But a solution may itself be waiting for our end."""
    deadline = time.monotonic() + PATIENCE_S
    while (left := deadline - time.monotonic()) > 0 and select.select([0], [], [], left)[0]:
        if not os.read(0, LAST_WORDS_BYTES):
            break


def main() -> int:
    validation = Validation(json.loads(read(os.path.join(HERE, "adapter.json"))), sys.argv[1:])
    try:
        code = validation.report(validation.judge())
    except Fault as fault:
        validation.write("judgemessage.txt", str(fault))
        print(fault, file=sys.stderr)
        return 1
    if code == 42 and "interactor" in validation.settings:
        let_the_solution_end()
    return code


if __name__ == "__main__":
    sys.exit(main())
