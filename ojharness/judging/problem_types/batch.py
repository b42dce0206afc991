"""The usual type of problem."""

from itertools import product

from msgspec.structs import replace

from ojharness.base.units import show_bytes
from ojharness.errors import JudgeFault
from ojharness.execution.runner import Runner
from ojharness.execution.streams import Contents, Output
from ojharness.execution.supervisors.protocol import Caps, RunStats
from ojharness.judging.attempt import NO_RUN, Attempt, SubmittedRun
from ojharness.judging.checkers import check_output, checker_name, has_checker
from ojharness.judging.context import WorkerContext
from ojharness.judging.problem_types.problem_type import ProblemType, require_room
from ojharness.judging.rulings import ACCEPTED, Ruling, rule_on_all_output, rule_on_ending
from ojharness.model import Source, Test, Verdict


class Batch(ProblemType):
    """The program reads a whole input and writes a whole output, on standard streams or in named files.

    For a function that is called, the input is its arguments and the output its result: see `judging/calls/`.
    """

    has_answers = True
    judged_by = "checker"
    _bad_input: JudgeFault | None = None  # Why the latest call was not started.

    def start(
        self, runner: Runner, test: Test, data: bytes, caps: Caps | None = None, *, is_right: bool = False
    ) -> None:
        """A program that `is_right` is only asked for its answer, and may use the standard streams."""
        if runner.build.source.call:
            self._start_call(runner, test, data, caps)
            return
        names = self._spellings(self.problem.io_files[0])
        files: Contents = (*test.files, *((name, Output(data)) for name in names))
        # The online judges leave standard input empty where they name a file.
        is_in_file_only = self.problem.is_from_a_site and names and not self.problem.io_files_are_optional
        has_stdin = is_right or self.takes_printed_output or not is_in_file_only
        runner.start(data if has_stdin else b"", test.args, files, caps)

    def finish(
        self, context: WorkerContext, runner: Runner, test: Test, data: bytes, answer: Output | None
    ) -> Attempt:
        stats, printed = self._await_run(runner)
        may_print = (
            self.takes_printed_output or self.problem.io_files_are_optional or not self.problem.io_files[1]
        )
        output = self._written(runner) or (printed if may_print else Output())
        ending = rule_on_ending(stats, runner.limits, runner.build.source.language)
        if ending is None and output.size > runner.limits.output_bytes:
            limit = show_bytes(runner.limits.output_bytes)
            ending = Ruling(Verdict.OLE, f"wrote more than the output limit of {limit}")
        if call := runner.build.source.call:
            from ojharness.judging.calls.endings import rule_on_call

            ending, output = rule_on_call(call, ending, output)
            test = replace(test, comparison=replace(self.problem.comparison_for(test), mode="json"))
        elif ending is None and self.problem.counts_stderr:
            ending = rule_on_all_output(stats, runner.limits)
        return Attempt(test, data, answer, ending or ACCEPTED, stats, output)

    def check(self, context: WorkerContext, attempt: Attempt) -> Attempt:
        if attempt.verdict == Verdict.AC:
            ruling = self._rule_on_output(context, attempt)
            if ruling is ACCEPTED:
                return attempt
            attempt = replace(attempt, ruling=ruling)
        elif any(
            one.scores_failed_runs and attempt.test.checker in ("", one.name) for one in self.problem.checkers
        ):
            score = self._rule_on_output(context, attempt).score
            attempt = replace(attempt, ruling=replace(attempt.ruling, score=score))
        require_room(attempt)
        is_json = self.problem.comparison_for(attempt.test).mode == "json"
        if is_json and attempt.answer and not has_checker(self.problem):
            from ojharness.judging.calls.endings import require_json_answer

            require_json_answer(attempt.test, attempt.answer)
        return attempt

    @property
    def checks_beside_next_run(self) -> bool:
        return not has_checker(self.problem)

    def solve(self, runner: Runner, test: Test, data: bytes, caps: Caps | None) -> tuple[RunStats, Output]:
        self.start(runner, test, data, caps, is_right=True)
        stats, printed = self._await_run(runner)
        return stats, self._written(runner) or printed  # A brute force need not bother with the files.

    def rule_on_reference(self, context: WorkerContext, reference: Source, attempt: Attempt) -> Ruling:
        if attempt.answer and has_checker(self.problem):
            return check_output(context, attempt.test, attempt.data, attempt.answer, attempt.answer)
        return ACCEPTED

    def rule_on_text(
        self, context: WorkerContext, test: Test, data: bytes, answer: Output | None, text: bytes
    ) -> Ruling:
        return check_output(context, test, data, answer, Output(text))

    def judge_name(self) -> str:
        return checker_name(self.problem)

    def _rule_on_output(self, context: WorkerContext, attempt: Attempt) -> Ruling:
        run, source, stats = NO_RUN, self.submission, attempt.stats
        if source and any(checker.has_convention for checker in self.problem.checkers):
            code = self._own_text(source)
            run = SubmittedRun(code, source.language.id, stats.cpu_s, stats.memory_bytes, attempt.verdict)
        return check_output(context, attempt.test, attempt.data, attempt.answer, attempt.output, run)

    def _own_text(self, source: Source) -> bytes:
        """The main file of a submission, and not of a grader that it is compiled with."""
        included = {name for _, files in self.problem.included for name, _ in files}
        own = {name: blob for name, blob in source.files if name not in included}
        blob = own.get(source.own_main) or next(iter(own.values()), None)
        return blob.read() if blob else b""

    def _start_call(self, runner: Runner, test: Test, data: bytes, caps: Caps | None) -> None:
        """A fault of the input waits for `finish`, since the test before it may not have been checked yet."""
        from ojharness.judging.calls.endings import driver_input

        self._bad_input = None
        try:
            arguments = driver_input(test, data)
        except JudgeFault as fault:
            self._bad_input = fault
        else:
            runner.start(arguments, test.args, test.files, caps)

    def _await_run(self, runner: Runner) -> tuple[RunStats, Output]:
        if fault := self._bad_input:
            self._bad_input = None
            raise fault
        return runner.finish()

    def _written(self, runner: Runner) -> Output | None:
        return next(filter(None, map(runner.left_behind, self._spellings(self.problem.io_files[1]))), None)

    def _spellings(self, name: str) -> list[str]:
        """The names under which a program may open one of the problem's files."""
        if not ("." in name and self.problem.io_files_are_optional):
            return [name] if name else []
        stem, _, ending = name.rpartition(".")
        stems = (stem, stem.upper(), stem.lower(), stem.capitalize())
        endings = (ending, ending.upper(), ending.lower())
        return list(dict.fromkeys(map(".".join, product(stems, endings))))
