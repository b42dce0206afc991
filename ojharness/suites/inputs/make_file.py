"""Making one input file from a generator and a seed. This runs in a worker."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ojharness.base.alarm import Alarm, alarm_after
from ojharness.base.units import show_seconds
from ojharness.errors import JudgeFault
from ojharness.judging.context import WorkerContext
from ojharness.judging.rulings import rule_on_ending
from ojharness.model import ScriptLine, Source
from ojharness.problems.hooks.process import run_hook
from ojharness.suites.inputs.generators import (
    FULL_SCALE,
    DrawTooSlow,
    GeneratedFile,
    GeneratorCall,
    Refused,
    Scale,
    Starved,
)

if TYPE_CHECKING:
    from ojharness.contract.generate.shapes.recipe import Recipe


def make_file(
    context: WorkerContext, call: GeneratorCall, seed: int, index: int, scale: Scale = FULL_SCALE
) -> GeneratedFile | None:
    """A finite generator gives its file number `index`, or None after its last. Others follow the seed."""
    if call.line:
        return GeneratedFile(call.legality.as_fed(_run_line(context, call.line, seed)))
    if call.program:
        printed = _run_program(context, call.program, call.arguments(seed))
        return GeneratedFile(call.legality.as_fed(printed))
    module = context.problem.generators
    if not (call.is_function and module):
        return draw_file(context, call, seed, scale)
    from ojharness.suites.inputs.functions import function_file

    arguments, seconds = (call, seed, index, scale), context.problem.helper_limits.time_s
    return run_hook(
        module, call.title, function_file, *arguments, returns=GeneratedFile | None, seconds=seconds
    )


def draw_file(
    context: WorkerContext, call: GeneratorCall, seed: int, scale: Scale, recipe: Recipe | None = None
) -> GeneratedFile:
    """A file of the contract's own generator, which keeps the check. Raises Refused or Starved."""
    from ojharness.suites.inputs.contract_files import contract_file

    arguments, seconds = (call, seed, scale, recipe), context.problem.helper_limits.time_s
    if hook := call.legality.check_hook:
        return run_hook(
            hook.module,
            f"{call.title} with {hook.title}",
            contract_file,
            *arguments,
            returns=GeneratedFile,
            raises=[Refused, Starved],
            seconds=seconds,
        )
    try:
        with alarm_after(seconds):
            return contract_file(None, *arguments)
    except Alarm:
        raise DrawTooSlow(f"{call.title} took more than {show_seconds(seconds)} for one file") from None


def _run_program(context: WorkerContext, program: Source, args: list[str]) -> bytes:
    runner = context.helper(program, "generator")
    stats, output = runner.run(b"", args)
    if ending := rule_on_ending(stats, runner.limits, program.language):
        message = f"the generator {program.path} failed on {' '.join(args)}: {ending.message}"
        raise JudgeFault(runner.build.with_last_words(message, stats.stderr))
    return output.read()


def _run_line(context: WorkerContext, line: ScriptLine, seed: int) -> bytes:
    """One of its inputs, if it makes several."""
    from ojharness.suites.inputs.script_lines import GeneratorFailed, run_line, title_of

    try:
        inputs = run_line(context, line, seed).inputs
    except GeneratorFailed as failure:
        raise JudgeFault(f"`{title_of(line, seed)}`: {failure}") from None
    return inputs[seed % len(inputs)]
