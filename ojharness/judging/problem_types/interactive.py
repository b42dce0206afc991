"""Problems with an interactor."""

from ojharness.errors import JudgeFault
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Contents, Output
from ojharness.judging.attempt import Attempt
from ojharness.judging.checkers import check_output, has_checker, with_score_of
from ojharness.judging.context import WorkerContext
from ojharness.judging.problem_types.conversation import Conversation
from ojharness.judging.problem_types.helper_led import HelperLed
from ojharness.model import Helper, Problem, Test, Verdict


class Interactive(HelperLed):
    """The program converses with an interactor, which alone reads the input and knows what is right."""

    judged_by = "interactor"

    def __init__(self, problem: Problem, interactor: Helper) -> None:
        super().__init__(problem)
        self.interactor = interactor

    def finish(
        self,
        context: WorkerContext,
        runner: Runner,
        test: Test,
        data: bytes,
        answer: Output | None,
        feedback: Contents = (),
    ) -> Attempt:
        context = context.cold()
        for _ in range(2):
            conversation = Conversation(context, self.interactor, runner, test)
            try:
                ruling, stats = conversation.hold(data, answer or Output(), feedback)
            except JudgeFault:
                if not (self.interactor.may_crash_at_end and conversation.failed_at_end):
                    raise
                # Either it failed on the last thing that was said, and does so again, or it wanted more.
                conversation = Conversation(context, self.interactor, runner, test, hides_end=True)
                ruling, stats = conversation.hold(data, answer or Output(), feedback)
            if not runner.was_killed_from_outside(stats):
                break
        if ruling.verdict == Verdict.AC and has_checker(self.problem):
            report = conversation.interactor_runner.left_behind("output") or Output()
            ruling = with_score_of(ruling, check_output(context, test, data, answer, report))
        return Attempt(test, data, answer, ruling, stats, Output(), conversation.last_lines())

    def judge_name(self) -> str:
        return f"interactor {self.interactor.source.path.rpartition('/')[2]}"
