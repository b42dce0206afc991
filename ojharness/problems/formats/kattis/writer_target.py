"""What a package is written for, and the names and files that it may hold."""

import re

from msgspec import Struct

PackageFiles = dict[str, bytes]

VERSIONS = ("legacy", "2025-09")


class Target(Struct, frozen=True):
    """A version of the format. DOMjudge, which imports zips, reads only a part of each."""

    version: str
    is_for_domjudge: bool = False

    @property
    def is_legacy(self) -> bool:
        return self.version == "legacy"


def safe_name(name: str, otherwise: str = "test") -> str:
    """One that the format allows for a file, a folder or a flag."""
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:100] or otherwise


def plain_number(value: float) -> int | float:
    """To the six places that problemtools keeps of a score, so that none rounds to above its range."""
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def as_yaml(settings: dict[str, object]) -> bytes:
    import yaml

    class Dumper(yaml.SafeDumper):
        """It quotes all that may be a number: PyYAML takes 1e-06 for text, and other readers do not."""

    def text(dumper: Dumper, value: str) -> yaml.Node:
        is_doubtful = re.fullmatch(r"[-+.\d]\S*", value) and re.search(r"\d", value)
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, "'" if is_doubtful else None)

    def in_one_line(dumper: Dumper, items: list[object]) -> yaml.Node:
        return dumper.represent_sequence("tag:yaml.org,2002:seq", list(items), flow_style=True)

    Dumper.add_representer(str, text)
    Dumper.add_representer(list, in_one_line)
    return yaml.dump(settings, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=1000).encode()
