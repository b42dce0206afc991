"""The names that a package's files may have. The format has a judge act as if any other file were removed."""

import re
from pathlib import Path

from ojharness.base.diagnostics import Diagnostics
from ojharness.problems.formats.accounting import report_ignored
from ojharness.problems.formats.solutions import entries_of

GROUP_FILES = ("testdata.yaml", "test_group.yaml")
VALID_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]*(\.c\+\+)?")  # The format lists that ending for C++.


class ValidNames:
    """Filters the files of one package, with a note for each that it leaves out."""

    def __init__(self, package: Path, diagnostics: Diagnostics, *, is_enforced: bool) -> None:
        self._package, self._diagnostics, self._is_enforced = package, diagnostics, is_enforced
        self.left_out: set[Path] = set()

    def admits(self, path: Path) -> bool:
        if not self._is_enforced or all(map(VALID_NAME.fullmatch, path.relative_to(self._package).parts)):
            return True
        if path not in self.left_out:
            self.left_out.add(path)
            report_ignored(self._diagnostics, path, "a name in a package may have only a-z, A-Z, 0-9 and _.-")
        return False

    def entries_of(self, folder: Path) -> list[Path]:
        return list(filter(self.admits, entries_of(folder)))
