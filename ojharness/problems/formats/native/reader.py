"""Our own format: problem.yaml, alone or in a workspace."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ojharness.base.boundary import package_file, reading_tests_in, require_inside
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.text import clip
from ojharness.base.units import parse_bytes, parse_seconds
from ojharness.base.yamlnodes import MAX_BYTES, Node, parse_yaml
from ojharness.errors import UsageError
from ojharness.execution.programs.checktestdata import load_script, script_in
from ojharness.execution.programs.languages import Languages
from ojharness.execution.programs.source_files import is_litter
from ojharness.execution.programs.sources import load_source
from ojharness.model import (
    EVERY_SETTING,
    Comparison,
    Helper,
    Hook,
    Limits,
    Problem,
    PythonModule,
    Setting,
    Solution,
    Source,
    Tolerance,
)
from ojharness.problems.formats import domjudge
from ojharness.problems.formats.folder import find_tests
from ojharness.problems.formats.native.expect import with_expected_scores
from ojharness.problems.formats.native.hook_files import folders_of, may_define, read_module, readable_folders
from ojharness.problems.formats.native.plan import REGRESSIONS, arrange_tests, read_plan
from ojharness.problems.formats.package_paths import distinct_files, statement_at
from ojharness.problems.formats.solutions import ACCEPTED, FOLDERS, entries_of, load_solutions

FORMAT = 1
KEYS = (
    *("format", "name", "source", "author", "license", "limits", "checker", "validator", "interactor"),
    *("input", "output", "files", "tests", "expect", "reference", "testcases", "function"),
)
CREDITS = ("author", "license")  # Many other files have these keys too.
SPEC_NAMES = ("problem.yaml", "problem.yml")  # In any case.
LIMIT_KEYS = ("time", "memory", "output")
CHECKER_KEYS = (
    "mode",
    "float",
    "absolute",
    "relative",
    "ignore_case",
    "program",
    "protocol",
    "scores",
    "function",
)
MODES: tuple[Literal["tokens", "lines", "exact"], ...] = ("tokens", "lines", "exact")
FILE_KEYS = ("input", "output")
LICENSES = ("unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission")


class _Places(Struct, frozen=True):
    """Where the parts of a problem lie."""

    spec: Path
    solutions: Path
    tests: Path
    has_own_folder: bool  # Then rules.py and statement.md beside the spec are its own.
    workspace: Path | None = None
    also_readable: tuple[str, ...] = ()  # For the hooks of a file that is added to another problem.

    @property
    def home(self) -> Path:
        return self.spec.parent

    def has(self, name: str) -> bool:
        return any(os.path.exists(folder / name) for folder in (self.home, self.solutions))

    def find(self, node: Node, name: str | None = None) -> Path:
        name = node.text() if name is None else name
        paths = [folder / name for folder in (self.home, self.solutions)]
        found = distinct_files(path for path in paths if name and os.path.exists(path))
        if len(found) > 1:
            raise node.error(f"both {found[0]} and {found[1]} are called {name}; rename one")
        if not found:
            raise node.error(f"no such file: {self.home / name}")
        return found[0]

    def source_called(self, node: Node, languages: Languages) -> str | None:
        """The name of the source file whose ending the node leaves out."""
        files = (path for folder in (self.home, self.solutions) for path in entries_of(folder))
        found = distinct_files(path for path in files if path.stem == node.text() and languages.of_file(path))
        if len(found) > 1:
            raise node.error(f"{node.text()} may be {found[0]} or {found[1]}; add the ending")
        return found[0].name if found else None

    def module(self, path: Path) -> PythonModule:
        neighbours = [*self.home.glob("*.py"), *self.solutions.glob("*.py"), *path.parent.glob("*.py")]
        if self.workspace is None:
            folders = {*readable_folders(self.home, ["."]), *self.also_readable}
            return read_module(path, neighbours, sorted(folders))
        parts = [f"{part}/{self.home.name}" for part in ("problems", "solutions", "testcases")]
        return read_module(path, neighbours, readable_folders(self.workspace, parts))

    def hook(self, node: Node) -> Hook:
        file, _, function = node.text().rpartition(":")
        if not file.endswith(".py") or not function.isidentifier():
            raise node.error(f"expected file.py:function, found '{node.text()}'")
        hook = Hook(self.module(self.find(node, file)), function)
        if not may_define(hook.module, function):
            raise node.error(f"{hook.module.path} has no function '{function}'")
        return hook


def load_workspace_problem(workspace: Path, id: str, name: str, languages: Languages) -> Problem:
    spec = workspace / "problems" / id / name
    places = _Places(spec, workspace / "solutions" / id, workspace / "testcases" / id, True, workspace)
    return replace(_load(id, places, languages), in_workspace=True)


def load_spec(spec: Path, languages: Languages) -> Problem:
    """A spec outside a workspace. Folders not named after it count only if no other spec is there."""
    home, own_folder = spec.parent, spec.name.lower() in SPEC_NAMES
    id = home.resolve().name if own_folder else spec.stem
    candidates = [home / "testcases" / id, home / id]
    beside = sorted(home.iterdir()) if os.access(home, os.R_OK) else []
    others = (path for path in beside if path != spec and path.suffix.lower() in (".yaml", ".yml"))
    if own_folder or not any(map(_may_be_spec, others)):
        candidates += [home / name for name in ("testcases", "tests", "test")]
        candidates += (
            [home] if any(path.suffix.lower() == ".in" and path.is_file() for path in beside) else []
        )
    tests = next((folder for folder in candidates if folder.is_dir()), candidates[0])
    solutions = home / "solutions" / id
    if own_folder and not solutions.is_dir():
        solutions = home / "solutions" if (home / "solutions").is_dir() else home
    return _load(id, _Places(spec, solutions, tests, own_folder), languages)


def add_contract(problem: Problem, spec: Path, *, is_packaged: bool) -> Problem:
    """Takes `input` and `output` from a spec. A package's own contract.yaml may hold nothing else."""
    places = _Places(spec, spec.parent, spec.parent, False, also_readable=folders_of(problem))
    fields = read_spec(spec).fields(("format", "input", "output") if is_packaged else KEYS)
    if "input" not in fields:
        raise UsageError(f"{spec}:1:1: a contract needs an 'input' block")
    if problem.subtasks:
        raise UsageError(
            f"{spec}: the groups of {problem.id} narrow its own contract, which cannot be replaced"
        )
    return replace(problem, **_contracts(fields, places))


def load_hook(problem: Problem, path: Path, function: str) -> Hook:
    """One that is named outside any spec."""
    places = _Places(path, path.parent, path.parent, False, also_readable=folders_of(problem))
    hook = Hook(places.module(path), function)
    if not may_define(hook.module, function):
        raise UsageError(f"{path} has no function '{function}'")
    return hook


def file_name_fault(name: str) -> str:
    """Why a program could not open a file of this name in its working folder."""
    if name in ("", ".", "..") or "/" in name or not name.isprintable() or len(os.fsencode(name)) > 255:
        return f"expected the plain name that the program opens, such as sum.in, found '{clip(name, 60)}'"
    return ""


def is_spec(path: Path) -> bool:
    """By its content, whatever it is called."""
    try:
        keys = read_spec(path).fields().keys() if path.is_file() else set()
    except UsageError:
        return False
    return bool(keys) and keys <= set(KEYS)


def _may_be_spec(path: Path) -> bool:
    """Even one with a slip in it, but not some other tool's settings."""
    if is_litter(path.name) or not path.is_file():
        return False
    try:
        keys = read_spec(path).fields().keys()
    except UsageError:
        return True
    return keys <= set(KEYS) or bool(keys & set(KEYS) - {"name", "source", "format", *CREDITS})


def read_spec(path: Path) -> Node:
    if os.path.exists(path) and not os.path.isfile(path):
        raise UsageError(f"{path}: not a regular file")
    with package_file(path).open() as stream:
        return parse_yaml(stream.read(MAX_BYTES + 1), str(path))


def _load(id: str, places: _Places, languages: Languages) -> Problem:
    document = read_spec(places.spec)
    if (version := document.fields().get("format")) and version.integer(least=1) != FORMAT:
        raise version.error(f"this spec has format {version.text()}, and this judge reads format {FORMAT}")
    fields = document.fields(KEYS)
    if "testcases" in fields:
        places = replace(places, tests=places.home / fields["testcases"].text())

    def program(node: Node) -> Source:
        path = places.find(node)
        try:
            if script := script_in(path):
                return load_script(script)
            return load_source(path, languages, trusted=True, search=[places.home])
        except UsageError as error:
            raise node.error(str(error)) from None

    generator_programs: dict[str, Source | None] = {}

    def generator(node: Node) -> Source | None:
        """A script names its programs without their endings."""
        if (name := node.text()) not in generator_programs:
            found = name if re.search(r"[./]", name) else places.source_called(node, languages)
            generator_programs[name] = program(replace(node, value=found)) if found else None
        return generator_programs[name]

    def helper(node: Node, extra: tuple[str, ...] = ()) -> Helper:
        keys = (
            {"program": node} if isinstance(node.value, str) else node.fields(("program", "protocol", *extra))
        )
        if "program" not in keys:
            raise node.error("'program' is missing")
        kattis = "protocol" in keys and keys["protocol"].choice(("testlib", "kattis")) == "kattis"
        source = program(keys["program"])
        return Helper(source, "kattis" if kattis or script_in(Path(source.path)) else "testlib")

    parts: dict[str, Any] = _contracts(fields, places)
    if checker := fields.get("checker"):
        keys = {} if isinstance(checker.value, str) else checker.fields(CHECKER_KEYS)
        if "function" in keys or (not keys and ".py:" in checker.text()):
            parts["check_function"] = places.hook(
                checker.fields(["function"])["function"] if keys else checker
            )
        elif keys.keys() & {"program", "protocol", "scores"} or (not keys and "." in checker.text()):
            parts["checkers"] = (helper(checker, ("scores",)),)
        else:
            parts["comparison"] = _comparison(checker, keys)
    if interactor := fields.get("interactor"):
        if isinstance(name := interactor.value, str) and not places.has(name):
            raise interactor.error(
                f"no such file: {places.home / name}; an interactive problem needs it to judge anything"
            )
        parts["interactor"] = helper(interactor, ("scores",))
    for node in (checker, interactor):
        if node and isinstance(node.value, dict) and (unit := node.fields().get("scores")):
            parts["checker_scores"] = unit.choice(("points", "fraction", "percent"))
    if files := fields.get("files"):
        if interactor:
            raise files.error("an interactive problem has no named files")
        parts["io_files"] = _io_files(files)
    if function := fields.get("function"):
        parts["function"] = _function(function, parts)
    if "validator" in fields:
        parts["validators"] = tuple(map(_named_if_it_asks, map(helper, fields["validator"].one_or_more())))

    diagnostics = Diagnostics()
    tests, faults = find_tests(places.tests, diagnostics) if places.tests.is_dir() else ([], [])
    plan = read_plan(fields.get("tests"), fields["input"] if parts.get("input") else None, generator)
    _require_no_link_out(places, [group.entry.name for group in plan])
    has_checker = bool(parts.keys() & {"checkers", "check_function", "interactor"})
    tests, scoring = arrange_tests(tests, plan, parts.get("validators", ()), has_checker)
    reference = program(fields["reference"]) if "reference" in fields else _reference(places, languages)
    solutions = [Solution(reference, (ACCEPTED,))] if reference else []
    if places.solutions != places.home or any((places.home / name).is_dir() for name in FOLDERS):
        solutions += load_solutions(places.solutions, languages, diagnostics)
    solutions = with_expected_scores(
        fields.get("expect"),
        solutions,
        places.solutions,
        scoring,
        lambda path: load_source(path, languages),
        diagnostics,
    )
    rules = places.home / "rules.py"
    statement = statement_at(
        places.home / "statement.md" if places.has_own_folder else places.spec.with_suffix(".md"), diagnostics
    )
    generators = places.solutions / "generators.py"
    check, limits = parts.get("check"), _limits(fields.get("limits"), places, diagnostics)
    return Problem(
        id=id,
        name=fields["name"].text() if "name" in fields else id,
        origin=fields["source"].text() if "source" in fields else "",
        author=", ".join(one.text() for one in fields["author"].one_or_more()) if "author" in fields else "",
        license=_license(fields["license"]) if "license" in fields else "",
        statement=statement,
        limits=limits,
        unstated=_unstated(fields, limits),
        vets_checker=has_checker,
        rules=places.module(rules) if places.has_own_folder and rules.is_file() else check and check.module,
        generators=places.module(generators) if generators.is_file() else None,
        tests=tuple(tests),
        test_faults=tuple(faults),
        scoring=scoring,
        plan=tuple(entry for group in plan for entry in group.sources or [group.entry]),
        subtasks=tuple(group.subtask for group in plan if group.subtask),
        reference=reference,
        solutions=tuple(solutions),
        folders=tuple(os.path.realpath(folder) for folder in (places.home, places.solutions, places.tests)),
        tests_folder=str(places.tests),
        diagnostics=tuple(diagnostics),
        **parts,
    )


def _require_no_link_out(places: _Places, groups: list[str]) -> None:
    """Refuse a link in place of a folder that hooks may read, or that `build` and `--save` write in."""
    require_inside(places.solutions)
    with reading_tests_in(places.tests):
        for name in (*groups, REGRESSIONS, "manifest.json"):
            require_inside(places.tests / name)


def _named_if_it_asks(validator: Helper) -> Helper:
    """Only one that asks for its test's group is told. Any other might take the flag for a file's name."""
    texts = [blob.read() for name, blob in validator.source.files if not name.endswith("testlib.h")]
    asks = any(re.search(rb"validator\s*\.\s*group\s*\(|--group\b", text) for text in texts)
    return replace(validator, name=Path(validator.source.path).stem) if asks else validator


def _contracts(fields: dict[str, Node], places: _Places) -> dict[str, Any]:
    if not fields.keys() & {"input", "output"}:
        return {}
    from ojharness.contract import compile_input, compile_output

    source = compile_input(fields["input"]) if "input" in fields else None
    output = compile_output(fields["output"], source) if "output" in fields else None
    if source and source.check and not source.has_layout:
        raise source.check.error(
            "a check function gets parsed cases, so it needs 'lines'; or name a 'validator'"
        )
    return {
        "input": source if source and source.has_layout else None,
        "written_input": repr(fields["input"].plain()) if source else "",
        "output": output if output and output.has_layout else None,
        "check": places.hook(source.check) if source and source.check else None,
    }


def _io_files(node: Node) -> tuple[str, str]:
    names = dict.fromkeys(FILE_KEYS, "")
    for key, value in node.fields(FILE_KEYS).items():
        if fault := file_name_fault(value.text()):
            raise value.error(fault)
        names[key] = "" if value.text() in ("stdin", "stdout") else value.text()
    if names["input"] and names["input"] == names["output"]:
        raise node.error(f"the input and the output cannot both be {names['input']}")
    return names["input"], names["output"]


def _function(node: Node, parts: dict[str, Any]) -> str:
    """`parts` are the problem's other settings."""
    if fault := function_name_fault(node.text()):
        raise node.error(fault)
    if "interactor" in parts or any(parts.get("io_files", ())):
        raise node.error("a function that is called has no interactor and no named files")
    if (mode := parts.get("comparison", Comparison()).mode) != "tokens":
        raise node.error(f"a function's results are compared as JSON, so the checker cannot be '{mode}'")
    return node.text()


def function_name_fault(name: str) -> str:
    """Why a text cannot name the function that tests call, if it cannot."""
    parts = name.split(".")
    if len(parts) <= 2 and all(part.isidentifier() for part in parts):
        return ""
    return f"expected the name of a Python function, such as two_sum or Solution.twoSum, and not '{name}'"


def _license(node: Node) -> str:
    """One that a package can state, however it is usually written: CC-BY-SA 4.0 is cc by-sa."""

    def letters(text: str) -> str:
        return re.sub(r"[\s_-]|[1-4]\.[05]$", "", text.lower())

    known = {letters(name): name for name in LICENSES}
    return known.get(letters(node.text())) or node.choice(LICENSES) if node.text() else ""


def _limits(node: Node | None, places: _Places, diagnostics: Diagnostics) -> Limits:
    fields, default = node.fields(LIMIT_KEYS) if node else {}, Limits()
    if places.has_own_folder and "time" not in fields:
        stated = domjudge.read_ini(places.home, Diagnostics(), has_checker=True)
        default = Limits(domjudge.time_limit(stated) or default.time_s)
    elif places.has_own_folder:
        unread = (places.home / name for name in (domjudge.INI, ".timelimit"))
        for path in unread:
            if path.exists():
                diagnostics.note(f"ignored {path}: {places.spec} sets the limits")
    return Limits(
        parse_seconds(fields["time"]) if "time" in fields else default.time_s,
        parse_bytes(fields["memory"]) if "memory" in fields else default.memory_bytes,
        parse_bytes(fields["output"]) if "output" in fields else default.output_bytes,
    )


def _unstated(fields: dict[str, Node], limits: Limits) -> tuple[Setting, ...]:
    of_limits = fields["limits"].fields(LIMIT_KEYS) if "limits" in fields else {}
    is_stated = {
        "time": "time" in of_limits or limits.time_s != Limits().time_s,
        "memory": "memory" in of_limits,
        "files": fields.keys() & {"files", "interactor"},
        "checker": fields.keys() & {"checker", "interactor"},
    }
    return tuple(setting for setting in EVERY_SETTING if not is_stated.get(setting))


def _comparison(node: Node, keys: dict[str, Node]) -> Comparison:
    chosen = keys.get("mode") if keys else node
    mode: Any = chosen.choice(MODES) if chosen else "tokens"
    absolute, relative = (keys.get(kind) or keys.get("float") for kind in ("absolute", "relative"))
    tolerance = None
    if absolute or relative:
        if mode != "tokens":
            raise node.error("a float tolerance goes with the mode 'tokens'")
        tolerance = Tolerance(
            absolute.number(least=0) if absolute else None, relative.number(least=0) if relative else None
        )
    return Comparison(mode, "ignore_case" in keys and keys["ignore_case"].flag(), tolerance)


def _reference(places: _Places, languages: Languages) -> Source | None:
    folders = [places.solutions, places.home] if places.has_own_folder else [places.solutions]
    paths = (path for folder in folders for path in entries_of(folder) if path.stem.lower() == "reference")
    found = distinct_files(path for path in paths if languages.of_file(path))
    if len(found) > 1:
        raise UsageError(
            f"{places.spec}: there is more than one reference: {', '.join(map(str, found))}; "
            "keep one, or name it with the key `reference`"
        )
    return load_source(found[0], languages, trusted=True) if found else None
