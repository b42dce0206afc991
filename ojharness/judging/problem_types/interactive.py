"""Problems with an interactor."""

from ojharness.execution.runner import Runner
from ojharness.execution.streams import Output
from ojharness.execution.supervisors.protocol import Caps
from ojharness.judging.attempt import Attempt
from ojharness.judging.checkers import check_output, has_checker
from ojharness.judging.context import WorkerContext
from ojharness.judging.problem_types.conversation import Conversation
from ojharness.judging.problem_types.problem_type import ProblemType, require_room
from ojharness.judging.rulings import Ruling
from ojharness.model import Helper, Problem, Source, Test, Verdict
from ojharness.programs.languages import load_languages
from ojharness.programs.sources import source_from_text


class Interactive(ProblemType):
    """The program converses with an interactor, which alone reads the input and knows what is right."""

    has_answers = False
    judged_by = "interactor"

    def __init__(self, problem: Problem, interactor: Helper) -> None:
        super().__init__(problem)
        self.interactor = interactor

    def start(self, runner: Runner, test: Test, data: bytes) -> None:
        """The judge relays every word, so nothing can begin before `finish`."""

    def finish(
        self, context: WorkerContext, runner: Runner, test: Test, data: bytes, answer: Output | None
    ) -> Attempt:
        context = context.cold()
        for _ in range(2):
            conversation = Conversation(context, self.interactor, runner, test)
            ruling, stats = conversation.hold(data, answer or Output())
            if not runner.was_killed_from_outside(stats):
                break
        if ruling.verdict == Verdict.AC and has_checker(self.problem):
            report = conversation.interactor_runner.left_behind("output") or Output()
            ruling = check_output(context, test, data, answer, report)
        return Attempt(test, data, answer, ruling, stats, Output(), conversation.last_lines())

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

    def judge_name(self) -> str:
        return f"interactor {self.interactor.source.path.rpartition('/')[2]}"
