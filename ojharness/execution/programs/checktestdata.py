"""Validators in the Checktestdata language, which become Python programs that speak Kattis's protocol."""

import importlib.util
from pathlib import Path

from msgspec.structs import replace

from ojharness.execution.programs.languages import built_in_languages
from ojharness.execution.programs.source_files import read_source, visible_files
from ojharness.model import Source

_MAIN = "validator.py"


def script_in(path: Path) -> Path | None:
    """The script that a path is, or that is all that a folder holds."""
    files = visible_files(path, follow_links=True) if path.is_dir() else [path]
    return files[0] if len(files) == 1 and files[0].suffix.lower() == ".ctd" else None


def load_script(path: Path) -> Source:
    """The script is not even parsed here: its translation is the program's confined build."""
    library = importlib.util.find_spec("checktestdata")
    assert library and library.origin
    files = {
        f"checktestdata/{file.name}": file.read_bytes() for file in Path(library.origin).parent.glob("*.py")
    }
    files["script.ctd"] = read_source(path)
    files[_MAIN] = Path(__file__).with_name("checktestdata_main.py").read_bytes()
    # The library needs a Python as new as ours, whatever a languages.yaml says.
    language = replace(built_in_languages()["python"], compile=("{tool}", "-ISB", "{main}", "--translate"))
    return Source.of(str(path), language, files, [_MAIN])
