"""What a release offers to the programs that are written against it, observed from the outside.

`python -m tests.stored.surface FOLDER` records it in FOLDER/surface.json, by running the command lines in
FOLDER/commands.txt. The specs in FOLDER/workspace/specs and the lines of FOLDER/shapes.txt need no record:
they must give legal files.
"""

import contextlib
import inspect
import io
import json
import re
import shlex
import shutil
import sys
import tempfile
import typing
from pathlib import Path

import ojharness
from tests.support import judge

# Words for `gen`, each of which takes another path through the generator.
DRAWS = ("size=4 --files 12 --seed 1", "size=40 --files 12 --seed 2", "--files 6 --seed 3")


def help_of(*words):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        ojharness.cli.execute([*words, "--help"])
    return out.getvalue()


def flags_of(text):
    """Each spelling of each flag, and whether it takes a value."""
    entries = re.findall(r"(?m)^  (-\S+(?: \S+)*)", text)
    return {flag: not entry.split()[-1].startswith("-") for entry in entries for flag in _spellings(entry)}


def _spellings(entry):
    return [word.rstrip(",") for word in entry.split() if word.startswith("-")]


def commands():
    names = re.findall(r"(?m)^    (\w+) ", help_of())
    return {"": flags_of(help_of())} | {name: flags_of(help_of(name)) for name in names}


def api():
    return {name: _members(getattr(ojharness, name)) for name in ojharness.__all__}


def _members(public):
    if not inspect.isfunction(public):
        names = [name for name in dir(public) if not name.startswith("_")]
        inherited = dir(Exception) + dir(str)
        return {name: "attribute" for name in names if name not in inherited}
    members = {}
    for place, (name, parameter) in enumerate(inspect.signature(public).parameters.items()):
        if parameter.kind == parameter.VAR_KEYWORD:
            [keywords] = typing.get_args(parameter.annotation)
            members |= dict.fromkeys(keywords.__annotations__, "keyword, optional")
        else:
            how = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else f"argument {place}"
            default = "required" if parameter.default is parameter.empty else f"default {parameter.default!r}"
            members[name] = f"{how}, {default}"
    return members


def command_lines(release):
    return (release / "commands.txt").read_text().splitlines()


def outcome_of(line):
    """In the current folder. Of several commands joined by `&&`, the last one counts."""
    for command in line.split(" && "):
        outcome = judge(*shlex.split(command), "--json")
    return {"exit": outcome.code, "json": sorted(set(_keys(outcome.json)))}


def _keys(value, path=""):
    """The path to each value, with its type unless it is null."""
    kind = "number" if type(value) in (int, float) else type(value).__name__
    yield path if value is None else f"{path} {kind}"
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from _keys(inner, f"{path}.{key}")
    for item in value if isinstance(value, list) else ():
        yield from _keys(item, f"{path}[]")


def generated(spec):
    """The files of the default generator, for each of the DRAWS."""
    return [file for words in DRAWS for file in files_of(spec, *words.split())]


def shaped(release, line):
    """`line` is a spec in the release's workspace, and pins."""
    spec, *pins = line.split()
    return files_of(release / "workspace" / spec, *pins, "--files", 4, "--seed", 1)


def files_of(spec, *words):
    """All that the default generator makes."""
    with tempfile.TemporaryDirectory() as folder:
        assert judge("gen", spec, "default", *words, "--out", folder, "-j", 1).code == 0
        return [path.read_bytes() for path in sorted(Path(folder).glob("*.in"))]


def losses(released, now, path=()):
    """What `released` holds and `now` lacks or has changed. What `now` adds is no loss."""
    if isinstance(released, dict) and isinstance(now, dict):
        return [
            loss
            for key, value in released.items()
            for loss in (losses(value, now[key], (*path, key)) if key in now else [f"{(*path, key)} is gone"])
        ]
    if isinstance(released, list):  # JSON keys. One that was null may have any value.
        present = {*now, *(key.rpartition(" ")[0] for key in now)}
        return [f"{(*path, key)} is gone" for key in released if key not in present]
    return [] if released == now else [f"{path} was {released!r}, and is {now!r}"]


def record(release):
    outcomes = {}
    for line in command_lines(release):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            shutil.copytree(release / "workspace", folder, dirs_exist_ok=True)
            outcomes[line] = outcome_of(line)
    surface = {"commands": commands(), "api": api(), "outcomes": outcomes}
    (release / "surface.json").write_text(json.dumps(surface, indent=1) + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
