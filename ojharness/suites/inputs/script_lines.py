"""Running a line of a package's script, to build its tests or to make new inputs. This runs in a worker."""

import os
import re
from typing import NamedTuple

from msgspec.structs import replace

from ojharness.base.encodings import to_unix
from ojharness.base.text import clip
from ojharness.errors import JudgeFault, MachineFault
from ojharness.execution.machine_trouble import lack_of_room
from ojharness.execution.runner import SCRATCH_BYTES, Runner
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import STDERR_FILE, STDERR_TO_FILE
from ojharness.judging.context import WorkerContext
from ojharness.judging.rulings import rule_on_ending
from ojharness.model import SEED, SEEDS, ScriptLine, Verdict

_BAPCTOOLS_NAME = "testcase"  # Of the files that its generators may write.
_LAST_WORDS_BYTES = 4096


class GeneratorFailed(JudgeFault):
    """A package's generator crashed, went over a limit, or did not make what it should."""


class Generated(NamedTuple):
    """What one run of a generator made."""

    inputs: list[bytes]  # One for each test of its line.
    answer: bytes | None


def arguments_of(line: ScriptLine, seed: int | None) -> list[str]:
    return [word if seed is None else word.replace(SEED, str(seed)) for word in line.args]


def title_of(line: ScriptLine, seed: int | None) -> str:
    return clip(" ".join((os.path.basename(line.generator.path), *arguments_of(line, seed))), 80)


def run_line(context: WorkerContext, line: ScriptLine, seed: int | None) -> Generated:
    """Raises GeneratorFailed."""
    runner = context.helper(line.generator, "generator", line.limits)
    printed = _output_of(runner, line, seed)
    if line.protocol == "bapctools":
        return _of_bapctools(runner, printed)
    if line.protocol == "dmoj":  # Its tests may be binary.
        return Generated([printed.read()], (runner.left_behind(STDERR_FILE) or Output()).read())
    inputs = []
    for test, file in line.makes:
        # Early Polygon packages do not say that a generator writes files, which then bear the tests' numbers.
        written = _written(runner, file or test) if file or not printed.size else None
        if file and written is None:
            raise GeneratorFailed(f"the generator wrote no file called {file}")
        inputs.append(to_unix((written or printed).read()))
    return Generated(inputs, None)


def _output_of(runner: Runner, line: ScriptLine, seed: int | None) -> Output:
    """What it prints in the first of its tries that ends well."""
    data, flags = line.stdin.read() if line.stdin else b"", STDERR_TO_FILE if line.protocol == "dmoj" else 0
    for more in range(line.tries):
        this_seed = None if seed is None else (seed + more) % SEEDS
        stats, printed = runner.run(data, arguments_of(line, this_seed), line.resources, flags=flags)
        if stats.wrote_files and (full := lack_of_room(SCRATCH_BYTES)):
            raise MachineFault(f"{full}, which may have spoiled what `{title_of(line, this_seed)}` wrote")
        if (ending := rule_on_ending(stats, runner.limits, line.generator.language)) is None:
            return printed
        if ending.verdict == Verdict.TLE or seed is None:
            break
    assert ending
    if flags and (said := runner.left_behind(STDERR_FILE)):
        stats = replace(stats, stderr=said.read(None, max(0, said.size - _LAST_WORDS_BYTES)))
    message = f"the generator failed: {ending.message}"
    raise GeneratorFailed(runner.build.with_last_words(message, stats.stderr))


def _of_bapctools(runner: Runner, printed: Output) -> Generated:
    written, answer, settings = (
        runner.left_behind(_BAPCTOOLS_NAME + ending) for ending in (".in", ".ans", ".yaml")
    )
    if written is None and not printed.size:
        raise GeneratorFailed(f"the generator printed nothing, and wrote no {_BAPCTOOLS_NAME}.in")
    if settings and re.search(rb"""\b(?:args|(?:in|out)put_validator_\w+)["']?\s*:""", settings.read()):
        raise GeneratorFailed(
            f"the generator gives its test arguments in {_BAPCTOOLS_NAME}.yaml, which we do not read; "
            "state them under the test's `yaml` key, or run `bt generate`"
        )
    return Generated([to_unix((written or printed).read())], answer.read() if answer else None)


def _written(runner: Runner, name: str) -> Output | None:
    """A number may be padded with zeros."""
    spellings = [name, *(f"{int(name):0{width}}" for width in (1, 2, 3) if re.fullmatch("[0-9]{1,9}", name))]
    return next(filter(None, (runner.left_behind(os.path.basename(one)) for one in spellings)), None)
