"""What interactive and multi-pass problems have in common."""

from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import source_from_text
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Caps
from ojharness.judging.attempt import Attempt
from ojharness.judging.context import WorkerContext
from ojharness.judging.problem_types.problem_type import ProblemType, require_room
from ojharness.judging.rulings import Ruling
from ojharness.model import Source, Test


class HelperLed(ProblemType):
    """A helper decides what the program reads next, so a right program's output is no answer."""

    has_answers = False

    def start(self, runner: Runner, test: Test, data: bytes) -> None:
        """The judge stands between the program and the helper, so nothing begins before `finish`."""

    def check(self, context: WorkerContext, attempt: Attempt) -> Attempt:
        require_room(attempt)
        return attempt

    @property
    def checks_beside_next_run(self) -> bool:
        return False

    def solve(self, runner: Runner, test: Test, data: bytes, caps: Caps | None) -> None:
        return None

    def rule_on_reference(self, context: WorkerContext, reference: Source, attempt: Attempt) -> Ruling:
        return self.judge(
            context, context.cold().runner(reference), attempt.test, attempt.data, Output
        ).ruling

    def rule_on_text(
        self, context: WorkerContext, test: Test, data: bytes, answer: Output | None, text: bytes
    ) -> Ruling:
        program = f"import os\nos.write(1, {text!r})\n"
        source = source_from_text("junk.py", program, load_languages().named("python"))
        return self.finish(context, context.runner(source), test, data, answer).ruling
