"""The files under `data`, apart from the tests' own content: group files, and where each test goes."""

from collections.abc import Callable, Sequence

from ojharness.model import Test
from ojharness.problems.formats.kattis.writer_layout import Folder
from ojharness.problems.formats.kattis.writer_target import PackageFiles, Target, as_yaml, safe_name

# The arguments of the input validators and of the output validator. Without a test, for any in the folder.
Arguments = Callable[[Test | None, Folder], tuple[list[str], list[str]]]


def file_names(tests: Sequence[Test]) -> dict[str, str]:
    """Without endings. Numbers keep the order, since packages are judged in the order of their names."""
    width = max(2, len(str(len(tests))))
    return {test.name: f"{number:0{width}}-{safe_name(test.name)}" for number, test in enumerate(tests, 1)}


def places_of(data: Folder, names: dict[str, str]) -> dict[str, list[str]]:
    """For each test, the paths of its copies."""
    places: dict[str, list[str]] = {name: [] for name in names}
    for path, folder in data.walk():
        for test in folder.tests:
            places[test.name].append(f"{path}/{names[test.name]}")
    return places


def group_files(data: Folder, names: dict[str, str], arguments: Arguments, target: Target) -> PackageFiles:
    """Nothing is left to inheritance, which DOMjudge does not follow."""

    def keys(test: Test | None, folder: Folder) -> dict[str, object]:
        given = zip(("input", "output"), arguments(test, folder), strict=True)
        if target.is_legacy:
            return {f"{kind}_validator_flags": " ".join(words) for kind, words in given if words}
        return {f"{kind}_validator_args": words for kind, words in given if words}

    files: PackageFiles = {}
    for path, folder in data.walk():
        each = [keys(test, folder) for test in folder.tests]
        shared = each[0] if each else {}
        if any(own != shared for own in each):
            shared = keys(None, folder)
            # In a legacy package only samples differ so, and they are among the secret tests too.
            for test, own in zip(folder.tests, each, strict=True) if not target.is_legacy else ():
                files |= {f"{path}/{names[test.name]}.yaml": as_yaml(own)} if own else {}
        # In 2025-09 a folder without the file is no group, and may not lie beside one.
        is_group = not target.is_legacy and path.startswith("data/secret/")
        if settings := folder.scoring | shared or ({"full_feedback": False} if is_group else {}):
            files[f"{path}/{'testdata' if target.is_legacy else 'test_group'}.yaml"] = as_yaml(settings)
    return files


def interaction_files(base: str, transcript: bytes, target: Target) -> PackageFiles:
    """Where it is shown in place of a test, 2025-09 wants to know what to offer for download."""
    files = {f"{base}.interaction": transcript}
    for ending, mark in () if target.is_legacy else (("in", b"<"), ("ans", b">")):
        said = [line[1:] for line in transcript.splitlines(keepends=True) if line.startswith(mark)]
        files[f"{base}.{ending}.download"] = b"".join(said)
    return files
