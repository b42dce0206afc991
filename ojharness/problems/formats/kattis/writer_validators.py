"""A package's input validators, and the flag that tells them which group a test is in."""

import shlex
from collections.abc import Sequence

from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.errors import UsageError
from ojharness.model import Helper, Problem, Test, ValidatorArgs
from ojharness.problems.formats.kattis.writer_programs import ScriptedFolder, as_plain_source, in_shell
from ojharness.problems.formats.kattis.writer_target import PackageFiles, Target, safe_name

_Demands = tuple[str, ValidatorArgs]  # A test's subtask, and its validators' arguments.


class InputValidators:
    """Every validator of a legacy package gets the same flags, so each looks up what they mean for it."""

    def __init__(self, problem: Problem, tests: Sequence[Test]) -> None:
        if not (problem.input or problem.validators):
            raise UsageError(
                f"{problem.id} has no contract and no validator, and a Kattis package must validate its "
                "inputs; `judge infer` drafts a contract"
            )
        self._problem = problem
        self._names: dict[_Demands, str] = {}
        for demands in dict.fromkeys(map(self._demands, tests)):
            words = [word for _, args in demands[1] for word in args]
            named = words[words.index("--group") + 1 :][:1] if "--group" in words else words[-1:]
            name = safe_name(demands[0] or "".join(named), "other")
            while name in self._names.values():
                name += f"-{len(self._names)}"
            self._names[demands] = name

    def arguments(self, test: Test) -> list[str]:
        demands = self._demands(test)
        return [] if demands == ("", ()) else ["--group", self._names[demands]]

    def files(self, target: Target, diagnostics: Diagnostics) -> PackageFiles:
        files = self._of_contract(diagnostics)
        for number, helper in enumerate(self._problem.validators, 1):
            folder, place = ScriptedFolder(diagnostics), f"input_validators/validator{number}"
            needs_no_script = helper.protocol == "kattis" and list(self._names) == [("", ())]
            if needs_no_script and (plain := as_plain_source(place, helper.source, target)):
                files |= plain
                continue
            command = in_shell(folder.add_program("validator", helper.source))
            files |= folder.finished(place, self._script(helper, command))
        return files

    def _demands(self, test: Test) -> _Demands:
        given = tuple(pair for pair in test.validator_args if pair[1])
        return test.subtask, given if self._problem.validators else ()

    def _of_contract(self, diagnostics: Diagnostics) -> PackageFiles:
        if (contract := self._problem.input) is None:
            return {}
        from ojharness.contract.io.standalone.source import validator_source

        narrowed = {subtask.name: subtask.contract for subtask in self._problem.subtasks}
        groups = {name: narrowed.get(subtask) for (subtask, _), name in self._names.items()}
        hook = self._problem.check
        source = validator_source(
            contract, (hook.module.name, hook.name) if hook else None, groups if any(groups.values()) else {}
        )
        if hook is None:
            return {"input_validators/contract/main.py": source.encode()}
        modules = {f"{name}.py": blob for name, blob in hook.module.files}
        if "main.py" in modules:
            raise UsageError(
                f"{hook.module.path} or a module that it imports is called main.py; rename that to export"
            )
        # With scripts problemtools gives it python3, and not PyPy, which is some versions behind.
        folder = ScriptedFolder(diagnostics)
        folder.files |= {"main.py": source.encode()} | {
            name: to_unix(blob.read()) for name, blob in modules.items()
        }
        return folder.finished("input_validators/contract", 'exec python3 -B "$here/main.py" "$@"')

    def _script(self, helper: Helper, command: str) -> str:
        lines = ['case "$2" in']
        for (_, given), name in self._names.items():
            if args := dict(given).get(helper.name, dict(given).get("")):
                lines.append(f"    {name}) set -- {shlex.join(args)} ;;")
            elif helper.is_on_request:
                lines.append(f"    {name}) exit 42 ;;")
        lines = [*lines, "    *) set -- ;;", "esac"] if len(lines) > 1 else ["set --"]
        if helper.source.works_among_its_files:
            lines += ['here=$(cd "$here" && pwd)', 'cd "$here/validator" || exit 1']
        if helper.protocol == "kattis":
            return "\n".join([*lines, f'exec {command} "$@"'])
        return "\n".join([*lines, f'{command} "$@" && exit 42', "exit 43"])
