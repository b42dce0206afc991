"""The `constants` of a 2025-09 package, which stand as `{{name}}` in its programs and settings."""

import re

from msgspec.structs import replace

from ojharness.base.blobs import Blob
from ojharness.base.yamlnodes import Node
from ojharness.model import Files, Source


class Constants:
    """Names with their values. An unknown name stays as it is written."""

    def __init__(self, node: Node | None) -> None:
        self._values: dict[bytes, bytes] = {}
        for name, value in node.fields().items() if node else ():
            forms = value.fields() if isinstance(value.value, dict) else {"value": value}
            self._values |= {f"{name}.{form}".encode(): text.text().encode() for form, text in forms.items()}
            if "value" in forms:
                self._values[name.encode()] = forms["value"].text().encode()

    def __bool__(self) -> bool:
        return bool(self._values)

    def in_text(self, data: bytes, pattern: bytes = rb"\{\{([\w.]+)\}\}") -> bytes:
        return re.sub(pattern, lambda use: self._values.get(use[1], use[0]), data) if self._values else data

    def in_node(self, node: Node) -> Node:
        if isinstance(node.value, str):
            return replace(node, value=self.in_text(node.value.encode()).decode())
        if isinstance(node.value, list):
            return replace(node, value=[self.in_node(item) for item in node.value])
        return replace(
            node, value={name: (key, self.in_node(value)) for name, (key, value) in node.value.items()}
        )

    def in_files(self, files: Files) -> Files:
        if not self._values:
            return files
        return tuple((name, Blob.of(self.in_text(blob.read()), blob.name)) for name, blob in files)

    def in_source(self, source: Source) -> Source:
        return replace(source, files=self.in_files(source.files))

    def in_statement(self, statement: Blob) -> Blob:
        if not self._values:
            return statement
        if statement.name.endswith(".tex"):
            return Blob.of(self.in_text(statement.read(), rb"\\constant\{([\w.]+)\}"), statement.name)
        return Blob.of(self.in_text(statement.read()), statement.name)
