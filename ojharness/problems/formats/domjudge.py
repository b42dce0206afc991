"""What DOMjudge adds to a package or a folder of tests: `.timelimit` and `domjudge-problem.ini`."""

import re
from pathlib import Path

from ojharness.base.blobs import start_of
from ojharness.base.boundary import require_inside
from ojharness.base.diagnostics import Diagnostics
from ojharness.base.encodings import to_unix
from ojharness.base.text import decode
from ojharness.base.units import parse_seconds
from ojharness.base.yamlnodes import MAX_BYTES, Node

INI = "domjudge-problem.ini"

# PHP's dialect: no sections, comments after a value, and either kind of quotes.
_SETTING = re.compile(r"""\s*([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^;#]*))""")


def read_ini(folder: Path, diagnostics: Diagnostics, *, has_checker: bool) -> dict[str, Node]:
    """Its `name` and `timelimit`, with `.timelimit` taking the place of the latter."""
    settings = {}
    for number, line in enumerate(_text(folder / INI).splitlines(), 1):
        if (found := _SETTING.match(line)) and (value := (found[2] or found[3] or found[4] or "").strip()):
            settings[found[1].lower()] = Node(value, str(folder / INI), number, 1)
    for key, node in settings.items():
        if key in ("special_run", "special_compare") and not has_checker:
            raise node.error(
                f"{key} names a program on a DOMjudge server, and the package has no output validator"
            )
        if key not in ("name", "timelimit", "special_compare_args"):
            from ojharness.problems.formats.accounting import report_unused

            report_unused(diagnostics, key)
    if seconds := _text(folder / ".timelimit").strip():
        settings["timelimit"] = Node(seconds[:40], str(folder / ".timelimit"), 1, 1)
    return settings


def time_limit(settings: dict[str, Node]) -> float | None:
    return parse_seconds(settings["timelimit"]) if "timelimit" in settings else None


def _text(path: Path) -> str:
    return decode(to_unix(start_of(require_inside(path), MAX_BYTES)))
