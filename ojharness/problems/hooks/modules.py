"""Loads a problem's Python files. This runs only in a host."""

import builtins
import functools
import sys
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from ojharness.base.encodings import to_unix
from ojharness.errors import JudgeFault, UsageError
from ojharness.model import Hook, PythonModule

_PREFIX = "_problem_"
_MAY_BE_THE_SANDBOX = (PermissionError, FileNotFoundError, ModuleNotFoundError)
_SANDBOX_ADVICE = (
    "; hooks run confined, and can only read the problem's folders and the installed packages."
    " If you trust this one with more, pass --no-sandbox"
)


class _Namespace:
    """One hook's modules. Two hooks may have neighbours of one name, so they cannot share `sys.modules`."""

    def __init__(self, module: PythonModule) -> None:
        self._key = module.key
        self._files = dict(module.files)
        self._locations = dict(zip(self._files, module.locations, strict=True))
        self._builtins = {**vars(builtins), "__import__": self._import, "exit": sys.exit, "quit": sys.exit}

    def module(self, name: str) -> ModuleType:
        qualified = f"{_PREFIX}{self._key}_{name}"
        if qualified not in sys.modules:
            code = _compiled(self._files[name].read(), self._files[name].name)
            module = sys.modules[qualified] = ModuleType(qualified)
            vars(module).update(__file__=self._locations[name], __builtins__=self._builtins)
            try:
                exec(code, vars(module))
            except BaseException:
                del sys.modules[qualified]
                raise
        return sys.modules[qualified]

    def _import(self, name: str, *args: Any, **options: Any) -> ModuleType:
        return self.module(name) if name in self._files else __import__(name, *args, **options)


@functools.lru_cache(maxsize=32)
def _compiled(text: bytes, name: str) -> CodeType:
    return compile(to_unix(text), name, "exec", dont_inherit=True)


_namespaces: dict[str, _Namespace] = {}
_is_confined: bool | None = None  # None outside a host.


def allow_loading(*, is_confined: bool) -> None:
    """Declares that this process is a host."""
    global _is_confined
    _is_confined = is_confined


def load(module: PythonModule) -> ModuleType:
    """Executes the file on first use."""
    if _is_confined is None:
        raise RuntimeError(f"{module.path} may only be loaded in a hook host")
    if module.key not in _namespaces:
        _namespaces[module.key] = _Namespace(module)
    try:
        return _namespaces[module.key].module(module.name)
    except SyntaxError as error:
        raise UsageError(f"{error.filename}:{error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise fault(module, "loading it", error) from error


def unload_all() -> None:
    """The next use of each file executes it again."""
    for name in [name for name in sys.modules if name.startswith(_PREFIX)]:
        del sys.modules[name]
    _namespaces.clear()


def optional_function(module: PythonModule, name: str) -> Callable[..., Any] | None:
    """The named function, wrapped so that its exceptions are reported as the problem's fault."""
    function = getattr(load(module), name, None)
    if not callable(function):
        return None

    def guarded(*args: Any) -> Any:
        try:
            result = function(*args)
            # A generator raises only once it is consumed.
            return list(result) if hasattr(result, "__next__") else result
        except (Exception, SystemExit) as error:
            raise fault(module, f"{name}()", error) from error

    return guarded


def function_of(hook: Hook) -> Callable[..., Any]:
    """As `optional_function`, for one that must be there."""
    function = optional_function(hook.module, hook.name)
    if function is None:
        raise UsageError(f"{hook.module.path} has no function '{hook.name}'")
    return function


def fault(module: PythonModule, doing: str, error: BaseException) -> JudgeFault:
    """Describes an exception, at the last line of the problem's own that it passed through."""
    own = {blob.name for _, blob in module.files}
    where, frame = module.path, error.__traceback__
    while frame:
        if frame.tb_frame.f_code.co_filename in own:
            where = f"{frame.tb_frame.f_code.co_filename}:{frame.tb_lineno}"
        frame = frame.tb_next
    is_denied = isinstance(error, _MAY_BE_THE_SANDBOX) or "Read-only file system" in str(error)
    advice = _SANDBOX_ADVICE if _is_confined and is_denied else ""
    return JudgeFault(f"{where}: {doing} raised {type(error).__name__}: {error}{advice}")
