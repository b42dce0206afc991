"""Running a checker or an interactor by its convention."""

import re
from typing import NamedTuple

from ojharness.base.text import decode
from ojharness.execution.streams import Contents, Output
from ojharness.judging.attempt import SubmittedRun
from ojharness.judging.context import WorkerContext
from ojharness.judging.conventions.reply import KEPT_BYTES, Reply, worth_of
from ojharness.judging.conventions.table import CONVENTIONS
from ojharness.judging.rulings import Ruling, require_within_limits
from ojharness.model import Helper, Test


class Texts(NamedTuple):
    """The three files of a test that a helper gets."""

    input: Output
    output: Output
    answer: Output


def run_by_convention(
    context: WorkerContext, helper: Helper, test: Test, texts: Texts, run: SubmittedRun
) -> Ruling:
    """A checker's ruling. Raises JudgeFault."""
    runner = context.helper(helper.source, "checker")
    args, files = arguments_and_files(helper, "checker", test, texts, run)
    given = texts.output if CONVENTIONS[helper.protocol].feedback_folder else b""
    stats, printed = runner.run(given, args, files)
    words = decode(printed.read(KEPT_BYTES))
    return read_reply(helper, Reply(context.problem, test, "checker", runner, stats, words))


def arguments_and_files(
    helper: Helper, role: str, test: Test, texts: Texts, run: SubmittedRun
) -> tuple[list[str], Contents]:
    convention = CONVENTIONS[helper.protocol]
    files = list(zip(convention.files, texts, strict=True))
    if convention.code_file:
        files.append((convention.code_file, Output(run.code)))
    if convention.feedback_folder:
        files.append((convention.feedback_folder, Output()))
    values = dict(zip(Texts._fields, convention.files, strict=True)) | {
        "points": f"{worth_of(test):.15g}",
        "language": run.language,
        "seconds": str(run.cpu_s),
        "bytes": str(run.memory_bytes),
        "verdict": run.verdict.value,
    }
    usual = convention.checker_args if role == "checker" else convention.interactor_args
    words = usual.split() if helper.args is None else helper.args
    args = [re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), word) for word in words]
    # Only our own driver takes a test's arguments.
    return args + list(test.checker_args if helper.protocol == "dmoj-python" else ()), files


def read_reply(helper: Helper, reply: Reply) -> Ruling:
    """What a finished checker or interactor said. Raises JudgeFault if it failed to say anything."""
    require_within_limits(reply.runner, reply.stats, reply.culprit)
    return CONVENTIONS[helper.protocol].read(reply)
