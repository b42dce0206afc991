"""DMOJ's checkers and interactors: its built-in ones, a problem's own in Python, and bridged programs."""

import ast
import json
import shlex
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from ojharness.base.text import clip
from ojharness.base.yamlnodes import Node
from ojharness.execution.programs.source_files import read_source
from ojharness.execution.programs.unbuffered import unbuffered
from ojharness.model import Helper, Source
from ojharness.problems.formats.accounting import Fields
from ojharness.problems.formats.dmoj.programs import Home
from ojharness.problems.formats.dmoj.settings import fields_of, typed
from ojharness.problems.formats.dmoj.stand_in.driver import MODULES, OWN_FILE
from ojharness.problems.formats.named_files import named_file

STANDARD = "standard"

# Each built-in checker with its arguments.
_BUILT_IN = {
    **dict.fromkeys((STANDARD, "easy", "unordered"), ()),
    **dict.fromkeys(("floatsabs", "floatsrel"), ("precision",)),
    "floats": ("precision", "error_mode"),
    "identical": ("pe_allowed",),
    "linecount": ("feedback",),
    "linematches": ("point_distribution", "filler_lines_required"),
    "rstripped": ("filter_new_line",),
    "sorted": ("split_on",),
}
_CHOICES = {"error_mode": ("default", "absolute", "relative"), "split_on": ("lines", "whitespace")}
_BRIDGE_KEYS = ("files", "lang", "flags", "type", "args_format_string", "unbuffered")
# Our limits for a problem's own programs are wider, and the teacher decides what students are shown.
_UNUSED_BRIDGE_KEYS = (
    *("time_limit", "memory_limit", "compiler_time_limit", "preprocessing_time", "feedback", "cached"),
)
_INTERACTOR_TYPES = ("default", "testlib", "coci")
_FILES = {"{input_file}": "{input}", "{output_file}": "{output}", "{answer_file}": "{answer}"}
# A custom judge that has any of these does more than converse.
_GRADING_METHODS = (
    *("__init__", "grade", "check_result", "populate_result", "abort_grading"),
    *("_generate_binary", "_launch_process", "_interact_with_process"),
)
_STAND_IN = Path(__file__).with_name("stand_in")


class Checkers:
    """The checkers that the tests of one problem ask for."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._names: dict[str, str] = {}  # By their settings.
        self._helpers: list[Helper] = []

    def name_of(self, node: Node | None) -> str:
        """The name of a test's checker, which is loaded when it is first met."""
        node = node or Node(STANDARD, "", 1, 1)
        if (key := repr(node.plain())) not in self._names:
            self._names[key] = str(len(self._names) + 1)
            self._helpers.append(replace(self._checker(node), name=self._names[key]))
        return self._names[key]

    def helpers(self) -> tuple[Helper, ...]:
        """None if every test has the standard checker, which needs no program."""
        is_plain = all(helper.source.path == STANDARD for helper in self._helpers)
        return () if is_plain else tuple(self._helpers)

    def _checker(self, node: Node) -> Helper:
        home, fields = self._home, {"name": node}
        if isinstance(node.value, dict):
            fields = fields_of(node, ("name", "args"), (), home.diagnostics)
        if "name" not in fields:
            raise node.error("a checker needs its `name`")
        name, args = fields["name"], fields.get("args", replace(node, value=""))
        if "." in name.text():
            path, text, tree = _python_module(home, name)
            if not any(
                "check" in (getattr(one, "name", ""), getattr(one, "id", "")) for one in ast.walk(tree)
            ):
                raise name.error(f"{path.name} has no function called `check`")
            if any(isinstance(one, ast.Global) for one in ast.walk(tree)):
                home.diagnostics.warning(f"{path} starts afresh on each test, while DMOJ keeps its globals")
            source = _on_stand_in(home, str(path), {"role": "checker", "args": typed(args) or {}}, text)
            return Helper(source, "dmoj-python", scores_failed_runs=b"run_on_error" in text)
        if name.choice((*_BUILT_IN, "bridged")) == "bridged":
            return _bridged(home, args if "args" in fields else node, (*_INTERACTOR_TYPES, "peg"))[0]
        given = fields_of(args, _BUILT_IN[name.text()], (), home.diagnostics)
        for key in given.keys() & _CHOICES:
            given[key].choice(_CHOICES[key])
        if "precision" in given:
            given["precision"].number()
        settings = {"role": name.text(), "args": {key: typed(value) for key, value in given.items()}}
        source = _on_stand_in(home, name.text(), settings)
        return Helper(source, "dmoj-python", scores_failed_runs=name.text() == "linecount")


def bridged_interactor(home: Home, node: Node) -> Helper:
    helper, fields = _bridged(home, node, _INTERACTOR_TYPES)
    if "unbuffered" in fields and not fields["unbuffered"].flag():
        return helper
    return replace(helper, source=unbuffered(helper.source))


def python_interactor(home: Home, node: Node) -> Helper:
    """A `custom_judge` that only converses. Any other takes over the judging itself, and is refused."""
    path, text, tree = _python_module(home, node, "a custom_judge works only as a plain InteractiveGrader: ")
    graders = [one for one in tree.body if isinstance(one, ast.ClassDef) and one.name == "Grader"]
    bases = [ast.unparse(base).rpartition(".")[2] for grader in graders for base in grader.bases]
    methods = {getattr(one, "name", "") for grader in graders for one in grader.body}
    if (
        bases != ["InteractiveGrader"]
        or "interact" not in methods
        or not methods.isdisjoint(_GRADING_METHODS)
    ):
        raise node.error(
            f"the custom_judge {path.name} takes over the judging; "
            "we run one only if it is an InteractiveGrader that overrides `interact` alone"
        )
    return Helper(_on_stand_in(home, str(path), {"role": "interactor", "args": {}}, text), "dmoj-python")


def _bridged(home: Home, node: Node, types: tuple[str, ...]) -> tuple[Helper, Fields]:
    fields = fields_of(node, _BRIDGE_KEYS, _UNUSED_BRIDGE_KEYS, home.diagnostics)
    if "files" not in fields:
        raise node.error("a bridged program needs its `files`")
    type = fields["type"].choice(types) if "type" in fields else "default"
    args = None
    if given := fields.get("args_format_string"):
        text = given.text()
        for theirs, ours in _FILES.items():
            text = text.replace(theirs, ours)
        try:
            args = tuple(shlex.split(text))
        except ValueError as error:
            raise given.error(f"cannot split it into arguments: {error}") from None
    source = home.program(fields["files"], fields.get("lang"), fields.get("flags"))
    return Helper(source, f"dmoj-{type}", args=args), fields


def _python_module(home: Home, node: Node, context: str = "") -> tuple[Path, bytes, ast.Module]:
    """A problem's own module. It is refused if it needs more of DMOJ than the stand-in has."""
    path = named_file(node, home.folder)
    text = read_source(path)
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise node.error(f"{path.name} is not Python 3: {clip(str(error), 200)}") from None
    for one in ast.walk(tree):
        names = [alias.name for alias in one.names] if isinstance(one, ast.Import) else []
        for name in [one.module or ""] if isinstance(one, ast.ImportFrom) else names:
            if name.partition(".")[0] == "dmoj" and name not in MODULES:
                raise node.error(f"{context}{path.name} imports {name}, a part of DMOJ that we lack")
    return path, text, tree


def _on_stand_in(home: Home, path: str, settings: Mapping[str, object], own: bytes = b"") -> Source:
    """The program that runs a built-in checker, or the problem's `own` module."""
    settings = {**settings, "problem_id": home.folder.resolve().name}
    files = {f"dmoj/{module.name}": module.read_bytes() for module in _STAND_IN.glob("*.py")}
    files["start.py"] = f"from dmoj.driver import main\n\nmain({json.dumps(settings)!r})\n".encode()
    return Source.of(path, home.languages.named("python"), files | {OWN_FILE: own}, ["start.py"])
