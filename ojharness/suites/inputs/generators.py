"""Which generator to call, and with what: the contract's own, a function of generators.py, or a program."""

import functools
import hashlib
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ojharness.contract.generate.spans import Spans
from ojharness.errors import JudgeFault, UsageError, did_you_mean
from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source
from ojharness.judging.legality import Legality
from ojharness.model import SEED, CaseCount, PlanEntry, Problem, PythonModule, ScriptLine, Source, Test
from ojharness.problems.hooks.process import run_hook
from ojharness.suites.inputs.signatures import GeneratorFunction, find_functions

DEFAULT = "default"
WHAT_TO_SUPPLY = "name a generator program, or describe the input in a spec or with --contract"


class GeneratorCall(Struct, frozen=True):
    """A generator with its arguments, and what its files must satisfy."""

    name: str
    legality: Legality
    program: Source | None = None
    is_function: bool = False  # Of generators.py. With neither that nor a program, it is the contract's own.
    args: tuple[tuple[str, str], ...] = ()
    cases: int | None = None
    finite: bool = False
    sized: bool = False  # Whether a search may choose how large its cases are.
    fills: bool = False  # Whether fewer than `cases` will do, where the contract's totals allow no more.
    argv: tuple[str, ...] | None = None  # A program's own arguments, in place of a seed and `args`.
    line: ScriptLine | None = None  # The line of a package's script that it is.
    usual_bytes: int = 0  # The size of the tests that this line has made.

    @property
    def is_blind(self) -> bool:
        """Whether it is the contract's own, which knows nothing of what a validator demands."""
        return not (self.program or self.is_function)

    @property
    def title(self) -> str:
        return f"the generator {shlex.join([self.name, *(self.argv or ())]) if self.argv else self.name}"

    @property
    def is_seeded(self) -> bool:
        return self.argv is None or any(SEED in word for word in self.argv)

    def misfit(self, error: Exception) -> JudgeFault:
        """The fault to raise where the writer refuses the cases that it made."""
        return JudgeFault(f"{self.title} returned data that does not fit the contract: {error}")

    def arguments(self, seed: int) -> list[str]:
        """What a program is called with."""
        if self.argv is None:
            return [str(seed), *map("=".join, self.args)]
        return [word.replace(SEED, str(seed)) for word in self.argv]

    def seed_for(self, *purpose: object) -> int:
        """It fits an `int` in any language, and changes with nothing but the call and its purpose."""
        call = repr((os.path.basename(self.name), self.argv or self.args, purpose)).encode(
            errors="backslashreplace"
        )
        return int.from_bytes(hashlib.blake2b(call, digest_size=4).digest()) >> 1


class Scale(Struct, frozen=True):
    """How large a search wants a file to be."""

    size: int | None = None  # Caps for the contract's generator.
    magnitude: int | None = None
    share: float | None = None  # The `size` of a generator function.
    one_case: bool = False
    most_cases: int | None = None


class GeneratedFile(Struct, frozen=True):
    """An input as it comes from its maker, not yet validated."""

    data: bytes
    cases: int = 0  # Where that is known without reading the file.
    answer: bytes | None = None  # Where it is known already.
    refusals: int = 0  # Cases that the check turned down on the way.
    refused_bytes: int = 0  # The size of the first.
    spans: Spans | None = None  # Where its maker had its cases in hand.
    sequels: tuple[bytes, ...] = ()  # Further inputs that its maker met, and that are worth a try.
    extra_runs: int = 0  # What it cost to make, where that was as much as running it.


class Refused(Exception):
    """A file of our own making is dropped. With nobody to blame, none could be made."""

    def __init__(self, by: str = "", reason: str = "") -> None:
        super().__init__(by, reason)
        self.by, self.reason = by, reason


class Starved(UsageError):
    """The generator of a written contract found no legal case."""


class DrawTooSlow(JudgeFault):
    """The contract's own generator ran out of time on one file."""


FULL_SCALE = Scale()


@functools.lru_cache(maxsize=1)
def _functions_of(module: PythonModule) -> dict[str, GeneratorFunction]:
    return run_hook(module, module.path, find_functions, returns=dict[str, GeneratorFunction])


def generator_functions(problem: Problem) -> dict[str, GeneratorFunction]:
    """The generators of generators.py, by name."""
    return _functions_of(problem.generators) if problem.generators else {}


def find_generator(
    problem: Problem, name: str | None, args: Mapping[str, object], cases: CaseCount | None = None
) -> GeneratorCall:
    """Without a name: the problem's `random` or first generator, or else the contract's."""
    functions = generator_functions(problem)
    texts = {key: str(value) for key, value in args.items()}
    if name is None:
        usual = [call.name for call in default_mix(problem) if call.is_function]
        if not usual and not problem.input:
            call = default_mix(problem)[0]
            return replace(call, args=tuple((dict(call.args) | texts).items()))
        # A name that the function does not take is a pin for the contract.
        name = "random" if "random" in usual else usual[0] if usual else DEFAULT
        if problem.input and usual and functions[name].unknown_among(texts):
            name = DEFAULT
    advisory = _is_advisory(problem, name)
    if name in functions or name == DEFAULT:
        return planned_generator(
            problem, PlanEntry(name, name, cases=cases, args=tuple(texts.items()), advisory=advisory)
        )
    if any(subtask.name == name for subtask in problem.subtasks) and not os.path.isfile(name):
        return group_generator(problem, PlanEntry(name, DEFAULT, cases=cases, args=tuple(texts.items())))
    of_script = script_generators(problem, problem.tests)
    if not texts and cases is None and (named := [call for call in of_script if _is_called(call, name)]):
        return min(named, key=lambda call: call.usual_bytes)
    if not os.path.exists(name):
        known = [*functions, *[DEFAULT] * bool(problem.input), *(one.name for one in problem.subtasks)]
        known += dict.fromkeys(Path(call.name).stem for call in of_script)
        hint = "" if re.search(r"[./]", name) else did_you_mean(name, known)
        raise UsageError(f"{problem.id} has no generator '{name}', and there is no such file{hint}")
    if cases is not None:
        raise UsageError(f"--cases does not apply to a generator program such as {name}")
    program = load_source(Path(name), load_languages(problem.own_setup), trusted=True)
    return GeneratorCall(name, Legality.of_any_group(problem), program, args=tuple(texts.items()))


def script_generators(problem: Problem, tests: Sequence[Test]) -> list[GeneratorCall]:
    """The different commands by which a package made these tests, as far as they can take new seeds."""
    if not problem.script_lines:
        return []
    from ojharness.suites.inputs.reseeding import with_open_seed

    by_name, legality = {test.name: test for test in tests}, Legality.of_any_group(problem)
    commands: dict[object, tuple[ScriptLine, list[int]]] = {}
    for written in problem.script_lines:
        sizes = [by_name[name].input.size for name, _ in written.makes if name in by_name]
        if sizes and (line := with_open_seed(written, is_validated=legality.can_vouch)):
            commands.setdefault((line.generator.path, line.args, line.stdin), (line, []))[1].extend(sizes)
    return [
        GeneratorCall(
            line.generator.path,
            legality,
            line.generator,
            argv=line.args,
            line=line,
            usual_bytes=sum(sizes) // len(sizes),
        )
        for line, sizes in commands.values()
    ]


def _is_called(call: GeneratorCall, name: str) -> bool:
    """A path names a program that takes a seed alone, so it is a script's only if that is all it takes."""
    if os.path.exists(name):
        return call.argv == (SEED,) and os.path.realpath(name) == os.path.realpath(call.name)
    return name in (Path(call.name).name, Path(call.name).stem)


def group_generator(problem: Problem, entry: PlanEntry) -> GeneratorCall:
    """As `planned_generator`, for files that must keep the constraints of the entry's group."""
    legality = Legality.of_group(problem, entry.name).relaxed(entry.advisory)
    return replace(planned_generator(replace(problem, input=legality.contract), entry), legality=legality)


def planned_generator(problem: Problem, entry: PlanEntry) -> GeneratorCall:
    name, args = entry.generator or DEFAULT, dict(entry.args)
    legality = Legality.of_any_group(problem).relaxed(entry.advisory)
    if entry.program:
        return GeneratorCall(entry.program.path, legality, entry.program, args=entry.args, argv=entry.argv)
    functions, fills = generator_functions(problem), entry.cases == "max"
    cases = _most_cases(problem, entry) if entry.cases == "max" else entry.cases
    if name not in functions:
        if name != DEFAULT:
            raise UsageError(
                f"tests.{entry.name}: there is no generator "
                f"'{name}'{did_you_mean(name, [*functions, DEFAULT])}"
            )
        if problem.input is None:
            raise UsageError(f"{problem.id} has no contract to generate from; give its spec an `input` block")
        return GeneratorCall(name, legality, args=entry.args, cases=cases, sized=True)
    function = functions[name]
    if unknown := function.unknown_among(args):
        hint = did_you_mean(unknown[0], function.parameters)
        raise UsageError(f"the generator {name} has no parameter '{unknown[0]}'{hint}")
    if missing := [parameter for parameter in function.required if parameter not in args]:
        raise UsageError(f"the generator {name} needs {missing[0]}=VALUE")
    sized = function.takes_share and "size" not in args
    return GeneratorCall(name, legality, None, True, entry.args, cases, function.is_finite, sized, fills)


def inferred_generator(
    legality: Legality, args: Mapping[str, object], cases: CaseCount | None = None
) -> GeneratorCall:
    assert legality.contract
    count = legality.contract.max_cases if cases == "max" else cases
    texts = tuple((key, str(value)) for key, value in args.items())
    return GeneratorCall(DEFAULT, legality, args=texts, cases=count, sized=True)


def needs_inference(problem: Problem, name: str | None) -> bool:
    """Whether inputs must come from the contract's generator, and there is no contract."""
    if problem.input or DEFAULT in generator_functions(problem) or name not in (None, DEFAULT):
        return False
    return name == DEFAULT or not _own_generators(problem)


def default_mix(problem: Problem) -> list[GeneratorCall]:
    """What a search draws from: every endless generator of legal cases."""
    functions, mix = generator_functions(problem), _own_generators(problem)
    # Blind draws seldom pass a check, which is why such a problem brings generators.
    if problem.input and DEFAULT not in functions and not (mix and (problem.check or problem.validators)):
        mix.append(GeneratorCall(DEFAULT, Legality.of_any_group(problem), sized=True))
    if not mix:
        raise UsageError(f"{problem.id} has no way to make inputs: {WHAT_TO_SUPPLY}")
    return mix


def _own_generators(problem: Problem) -> list[GeneratorCall]:
    functions = generator_functions(problem)
    ready = [name for name, function in functions.items() if not function.required]
    entries = [PlanEntry(name, name) for name in ready if not _is_advisory(problem, name)]
    entries += [
        entry
        for entry in problem.plan
        if not entry.advisory and (entry.program or entry.generator in functions.keys() - ready)
    ]
    calls = (planned_generator(problem, entry) for entry in entries)
    return [call for call in calls if call.is_seeded and not call.finite]


def _most_cases(problem: Problem, entry: PlanEntry) -> int:
    from ojharness.contract.generate.case_counts import least_share

    contract = problem.input
    totals = contract.frame.totals if contract else ()
    pins = dict(entry.args) if entry.generator == DEFAULT else {}
    leasts = [least_share(total.term, pins) for total in totals]
    bounds = [max(total.limit // least, 1) for total, least in zip(totals, leasts, strict=True) if least > 0]
    if contract is None or not (bounds := bounds + list(filter(None, [contract.max_cases]))):
        raise UsageError(f"no contract of {problem.id} bounds the cases in a file, so 'max' must be a number")
    return min(bounds)


def _is_advisory(problem: Problem, name: str) -> bool:
    uses = [entry.advisory for entry in problem.plan if entry.generator == name]
    return bool(uses) and all(uses)


def new_seed() -> int:
    return int.from_bytes(os.urandom(4)) % 1_000_000


def typed_argument(text: str) -> object:
    """A parameter as the generator expects it: `5` and `2e5` are ints, `0.5` a float, `true` a bool."""
    if re.fullmatch(r"-?[0-9]{1,100}([eE][0-9]{1,2})?", text):
        digits, _, power = text.lower().partition("e")
        return int(digits) * 10 ** int(power or 0)
    if re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE]-?[0-9]{1,2})?", text):
        return float(text)
    return {"true": True, "false": False}.get(text, text)
