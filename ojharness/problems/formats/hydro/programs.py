"""The checker, interactor, validator and extra files that config.yaml names, and Hydro's ids of languages."""

from pathlib import Path

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.boundary import package_file
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.yamlnodes import Node
from ojharness.execution.programs.families import is_unit
from ojharness.execution.programs.languages import Languages
from ojharness.model import Comparison, Files, Helper, Source, Tolerance
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.kattis.languages import code_of
from ojharness.problems.formats.named_files import named_file, named_program, with_files

_COMPARISONS = {"default": Comparison("lines", counts_lines_of_spaces=True), "strict": Comparison("strict")}
_CHECKER_TYPES = ("testlib", "hustoj", "lemon", "qduoj", "syzoj", "kattis")
# The checkers that come with testlib, which Hydro knows by name.
_STOCK_CHECKERS = {
    **dict.fromkeys(("wcmp", "ncmp", "icmp", "hcmp", "caseicmp", "casencmp", "casewcmp"), Comparison()),
    **dict.fromkeys(("yesno", "nyesno"), Comparison(ignore_case=True)),
    **dict.fromkeys(("acmp", "rcmp"), Comparison(tolerance=Tolerance(1.5e-6))),
    **dict.fromkeys(("dcmp", "rcmp6"), Comparison(tolerance=Tolerance(1e-6, 1e-6))),
    "rcmp4": Comparison(tolerance=Tolerance(1e-4, 1e-4)),
    "rcmp9": Comparison(tolerance=Tolerance(1e-9, 1e-9)),
    "rncmp": Comparison(tolerance=Tolerance(1.5e-5)),
    "lcmp": Comparison("white-diff"),
    "fcmp": Comparison("whole-lines"),
}
_LANGUAGES = {
    "cc": "cpp",
    "py": "python",
    "py3": "python",
    "py2": "python2",
    "pypy3": "pypy",
    "kt": "kotlin",
    "rs": "rust",
    "js": "javascript",
    "cs": "csharp",
    "hs": "haskell",
    "rb": "ruby",
    "pas": "pascal",
}
_SCRIPTS = ("compile.sh", "execute.sh")


def language_id(name: str) -> str:
    """Ours for one of Hydro's, such as `cc.cc14o2` or `py.pypy3`."""
    base, _, variant = name.partition(".")
    return _LANGUAGES.get(variant if base == "py" and variant in _LANGUAGES else base, base)


class Programs:
    """The programs of one folder of test data."""

    def __init__(
        self, folder: Path, config: dict[str, Node], languages: Languages, diagnostics: Diagnostics
    ) -> None:
        self._folder, self._config, self._languages, self._diagnostics = (
            folder,
            config,
            languages,
            diagnostics,
        )
        self.extra_files = {key: self._extra_files(f"{key}_extra_files") for key in ("user", "judge")}

    def comparison_or_checker(self) -> Comparison | Helper:
        node, checker = self._config.get("checker_type"), self._config.get("checker")
        type = node.choice((*_COMPARISONS, *_CHECKER_TYPES)) if node else "default"
        if node is None or type in _COMPARISONS:
            if checker:
                report_ignored(
                    self._diagnostics, checker.where, "Hydro runs a checker only with a `checker_type`"
                )
            return _COMPARISONS[type]
        if checker is None:
            raise node.error(f"the checker_type {type} needs a `checker`")
        file, _ = self._file_and_language(checker)
        if "." in file.text() or (self._folder / file.text()).is_file():
            return Helper(self.program(checker), f"hydro-{type}")
        if type != "testlib" or file.text() not in _STOCK_CHECKERS:
            stock = ", ".join(_STOCK_CHECKERS)
            raise file.error(f"the checker '{file.text()}' is no file, and of testlib's own we have {stock}")
        return _STOCK_CHECKERS[file.text()]

    def program(self, node: Node) -> Source:
        """One of the judge's, among the `judge_extra_files`."""
        source = named_program(*self._located(node))
        if not (extra := self.extra_files["judge"]):
            return source
        return replace(with_files(source, extra, compiles=False), works_among_its_files=True)

    def included(self) -> tuple[tuple[str, Files], ...]:
        """The `user_extra_files`, as `Problem.included` has them."""
        files: list[tuple[str, Blob]] = []
        for path in self.extra_files["user"]:
            language = self._languages.of_file(path)
            if language and language.compile and language.family != "python" and is_unit(path.name, language):
                raise self._config["user_extra_files"].error(
                    f"{path.name} is a {code_of(language)} source; a submission can get only headers, "
                    "Python modules and data"
                )
            files.append((path.name, package_file(path)))
        return (("default", tuple(files)),) if files else ()

    def _extra_files(self, key: str) -> list[Path]:
        paths = []
        for item in self._config[key].items() if key in self._config else ():
            if item.text() in _SCRIPTS:
                raise item.error(
                    f"{item.text()} replaces the way that programs are built or run, which we lack"
                )
            paths.append(named_file(item, self._folder))
        return paths

    def _file_and_language(self, node: Node) -> tuple[Node, str]:
        if not isinstance(node.value, dict):
            return node, ""
        fields = node.fields(("file", "lang"))
        if "file" not in fields:
            raise node.error("a program needs its `file`")
        lang = fields["lang"].text() if "lang" in fields else ""
        return fields["file"], "" if lang in ("", "auto") else language_id(lang)

    def _located(self, node: Node) -> tuple[Node, Path, Languages, str]:
        """A file's endings may spell out a language's id, as in `chk.cc.cc14`."""
        file, language = self._file_and_language(node)
        endings = file.text().replace("@", ".").split(".")[1:]
        if not (language or self._languages.of_file(Path(file.text()))):
            language = language_id(".".join(endings[-2:])) if endings else ""
        return file, self._folder, self._languages, language
