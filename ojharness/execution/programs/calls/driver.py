"""Calls one function of a submission. A copy of this file is the main file of a called program.

Standard input holds `[names, values]`: the arguments, with their names if the test gives them. Standard
output gets the result as JSON, or else `!`, a verdict and its reason. What the submission prints goes to
standard error.
"""

import builtins
import json
import os
import sys

TYPE_CHECKING = False  # Importing `typing` takes longer than most tests do.
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

NESTED_CALLS = 250_000  # Enough to recurse 100,000 deep through a cache, where each level counts twice.
ENCODER_CALLS = 1000  # The encoder recurses in C, where the stack would give out first.
SHOWN_FRAMES = 200
HOME = os.path.dirname(__file__)


class CallFailed(Exception):
    """The function cannot be called, or its result cannot be written. It holds a verdict and the reason."""


class Signature:
    """A function's parameters, with the types that its annotations or its docstring give them, as text."""

    def __init__(self, function: "Any") -> None:
        is_bound = hasattr(function, "__self__")
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        code = getattr(function, "__code__", None)
        self.parameters = list(code.co_varnames[is_bound : code.co_argcount]) if code else []
        self.keywords = list(code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]) if code else []
        self.types: dict[str, str] = {}
        for line in (function.__doc__ or "").splitlines():
            field, _, kind = line.strip().replace(":rtype:", ":type return:").partition(": ")
            if field.startswith(":type "):
                self.types[field.split()[-1]] = kind.strip()
        for name, kind in getattr(function, "__annotations__", {}).items():
            self.types[name] = str(kind).strip("'")

    @property
    def returns_nothing(self) -> bool:
        """LeetCode writes `None Do not return anything`. `None | int` may return something."""
        first, second, *_ = [*self.types.get("return", "").split(), "", ""]
        return first in ("None", "void") and second not in ("|", "or")

    def bind(self, names: "list[str]", values: "list[Any]") -> "tuple[list[Any], dict[str, Any]]":
        """The arguments by name if the function has those names, and otherwise in their order."""
        is_in_order = names == self.parameters[: len(names)]
        if is_in_order or not set(names) <= {*self.parameters, *self.keywords}:
            return values, {}
        return [], {name: values[at] for at, name in enumerate(names)}


def main(file: str, name: str, usual_names: "dict[str, list[str]]", *, has_nodes: bool) -> None:
    """`file` is the submission, from the folder above this one. `usual_names` are listed by their modules."""
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    names, values = json.loads(sys.stdin.buffer.read())
    with open(os.dup(1), "w", encoding="utf-8", errors="backslashreplace") as results:
        os.dup2(2, 1)
        nodes = __import__("judge_nodes") if has_nodes else None
        provide(usual_names, nodes)
        sys.setrecursionlimit(NESTED_CALLS)
        try:
            module = load(os.path.join(os.path.dirname(HOME), file))
            results.write(call(module, name, names, values, nodes) + "\n")
            return
        except CallFailed as failure:
            verdict, reason = failure.args
            results.write(f"!{verdict} {reason}\n")
            flush_prints()
            print(reason, file=sys.__stderr__)
        except BaseException as error:
            if isinstance(error, SystemExit):
                results.write(f"!RTE it exits before {name} has returned\n")
            flush_prints()
            show_traceback(error)
    sys.exit(1)


def provide(usual_names: "dict[str, list[str]]", nodes: "Any") -> None:
    """Add names to the built-in ones, where the submission's own hide them and none counts as its own."""
    for module_name, names in usual_names.items():
        module = __import__(module_name)
        for name in names:
            if name == module_name:
                setattr(builtins, name, module)
            elif hasattr(module, name):  # An older Python lacks some.
                setattr(builtins, name, getattr(module, name))
    if nodes:
        vars(builtins).update(ListNode=nodes.ListNode, TreeNode=nodes.TreeNode)


def load(path: str) -> "Any":
    """Run a file as a module that is imported, so that its `__main__` block is left out."""
    module = sys.modules["submission"] = type(sys)("submission")
    module.__file__ = sys.argv[0] = path
    folder, own_name = os.path.split(path)
    # A lone random.py must not hide the library's module of that name.
    if any(name != own_name and not name.startswith(".") for name in os.listdir(folder)):
        sys.path.insert(0, folder)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    exec(code, vars(module))
    return module


def find(module: "Any", name: str) -> "Any":
    """The method of a new instance, or else the function at the top of the file."""
    class_name, _, own_name = name.rpartition(".")
    owner = getattr(module, class_name or "Solution", None)
    if isinstance(owner, type) and callable(getattr(owner, own_name, None)):
        try:
            return getattr(owner(), own_name)
        except TypeError as error:
            if own_frames(error):
                raise
            raise CallFailed("RTE", f"{owner.__name__}() must need no arguments: {error}") from None
    if not class_name and callable(getattr(module, name, None)):
        return getattr(module, name)
    defined = [
        one.__qualname__
        for one in (*vars(module).values(), *(vars(owner).values() if isinstance(owner, type) else ()))
        if callable(one) and getattr(one, "__module__", "") == module.__name__ and hasattr(one, "__code__")
    ]
    others = f"; it has {', '.join(defined[:5])}" if defined else ""
    raise CallFailed("RTE", f"the tests call {name}, which the file does not define{others}")


def call(module: "Any", name: str, names: "list[str]", values: "list[Any]", nodes: "Any") -> str:
    """The result as JSON. Of a function declared to return None, that is the argument it changes."""
    function = find(module, name)
    signature = Signature(function)
    arguments, keywords = signature.bind(names, values)
    parameters = list(keywords) or signature.parameters
    types = [signature.types.get(one, "") for one in parameters] + [""] * len(values)
    changeable = [at for at, value in enumerate(values) if isinstance(value, (list, dict))]
    converter = nodes and nodes.Converter(module)
    if converter:
        try:
            values = [converter.argument(value, types[at]) for at, value in enumerate(values)]
        except ValueError as error:
            raise CallFailed("RTE", f"the test does not suit the types of {name}: {error}") from None
        arguments, keywords = signature.bind(names, values)
    try:
        result, kind = function(*arguments, **keywords), signature.types.get("return", "")
    except TypeError as error:
        if own_frames(error):
            raise
        count = f"{len(values)} argument{'' if len(values) == 1 else 's'}"
        takes = f"{name}({', '.join(signature.parameters)})"
        raise CallFailed("RTE", f"the test has {count}, and {takes} cannot be called so: {error}") from None
    if signature.returns_nothing and changeable:
        result, kind = values[changeable[0]], types[changeable[0]]
    return as_json(converter.result(result, kind) if converter else result, name, nodes)


def as_json(result: object, name: str, nodes: "Any") -> str:
    def plain(value: "Any") -> "Any":
        """What stands in JSON for a value of a type that JSON lacks."""
        if nodes and (listed := nodes.as_list(value)) is not None:
            return listed
        if isinstance(value, (set, frozenset)):
            members = [plain(one) if isinstance(one, frozenset) else one for one in value]
            try:
                return sorted(members)
            except TypeError:
                return sorted(members, key=repr)
        if hasattr(value, "tolist"):  # numpy's arrays and numbers.
            return value.tolist()
        if hasattr(value, "keys"):
            return dict(value)
        if hasattr(value, "as_integer_ratio"):  # A Fraction or a Decimal.
            return int(value) if value % 1 == 0 else float(value)
        if hasattr(value, "__iter__") and not isinstance(value, (bytes, bytearray, type)):
            sys.setrecursionlimit(NESTED_CALLS)  # A generator runs the submission's code.
            items = list(value)
            sys.setrecursionlimit(ENCODER_CALLS)
            return items
        raise TypeError(f"it holds an object of type {type(value).__name__}")

    sys.setrecursionlimit(ENCODER_CALLS)
    try:
        return json.dumps(result, ensure_ascii=False, separators=(",", ":"), default=plain)
    except (TypeError, ValueError, RecursionError) as error:
        if own_frames(error):  # A generator runs only now.
            raise
        raise CallFailed("WA", f"the result of {name} is not JSON: {error}") from None


def own_frames(error: BaseException) -> "TracebackType | None":
    """The traceback from the first frame that lies in the submission's files."""
    trace, top = error.__traceback__, os.path.dirname(HOME) + os.sep
    while trace:
        file = trace.tb_frame.f_code.co_filename
        if file.startswith(top) and os.path.dirname(file) != HOME:
            break
        trace = trace.tb_next
    return trace


def show_traceback(error: BaseException) -> None:
    """Print the innermost frames, and none of the driver's."""
    frames, trace = [], own_frames(error)
    while trace:
        frames.append(trace)
        trace = trace.tb_next
    shown = frames[-SHOWN_FRAMES:][0] if frames else None
    sys.stderr = sys.__stderr__
    sys.__excepthook__(type(error), error.with_traceback(shown), shown)


def flush_prints() -> None:
    """Write out what the submission has printed, so that the cause of its failure comes last."""
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()
