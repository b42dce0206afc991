"""A package's problem.xml: parsing it, and the numbers and paths that it gives."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ojharness.base.boundary import package_file
from ojharness.base.encodings import to_unix, wide_encoding
from ojharness.errors import UsageError
from ojharness.problems.formats.package_paths import path_inside


class Descriptor:
    """The file's tree, with readers whose errors name the file."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder = path, path.parent
        try:
            self.root = ElementTree.fromstring(self._text())
        except ElementTree.ParseError as error:
            (line, column), cause = error.position, str(error).partition(":")[0]
            raise UsageError(f"{path}:{line}:{column + 1}: not valid XML: {cause}") from None

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.path}: {message}")

    def number(self, element: Element, name: str, default: str | None = None) -> float:
        text = (element.findtext(name) or element.get(name) or default or "").strip()
        if not re.fullmatch(r"[0-9]{1,13}(\.[0-9]+)?", text):
            raise self.error(f"{name} of <{element.tag}> must be a number, and is '{text[:40]}'")
        return float(text)

    def limit(self, element: Element, name: str, most: float) -> float:
        if not 1 <= (value := self.number(element, name)) <= most:
            raise self.error(f"{name} must be from 1 to {most:,.0f}, and is {value:,.0f}")
        return value

    def inside(self, name: str) -> Path:
        return path_inside(self.folder, name, str(self.path))

    def numbered(self, testset: Element, pattern: str, number: int) -> Path:
        template = (testset.findtext(pattern) or "").strip()
        if not re.fullmatch(r"[^%]*%0?[0-9]?d[^%]*", template):
            raise self.error(f"{pattern} must hold one number, as in tests/%02d")
        return self.inside(template % number)

    def _text(self) -> str:
        """The XML parser knows no encoding with several bytes to a character, Unicode's aside."""
        stored = package_file(self.path).read()
        data = to_unix(stored).lstrip()
        declared = re.match(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", data)
        is_unicode = not declared or wide_encoding(stored) or stored.startswith(b"\xef\xbb\xbf")
        encoding = declared[1].decode() if declared and not is_unicode else "utf-8"
        try:
            return data.decode(encoding)
        except LookupError:
            raise self.error(f"it declares the unknown encoding '{encoding}'") from None
        except UnicodeError:
            raise self.error(f"it is not {encoding} text, as it should be by its first line") from None
