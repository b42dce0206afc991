"""Whether a source that was not saved as Unicode may mean something else here than to its author."""

import re

from ojharness.base.encodings import is_utf8
from ojharness.execution.programs.families import is_unit, with_literals_only
from ojharness.model import Source

_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_LONG_STRING = r"""'''.*?'''|\"\"\".*?\"\"\""""
_DOCSTRING = rf"(?:\A|(?<=:\n))\s*[rR]?(?:{_LONG_STRING})"
# Each matches a comment, or else a literal as the group `kept`.
_COMMENTS = {
    "python": rf"#[^\n]*|{_DOCSTRING}|(?P<kept>{_LONG_STRING}|{_STRING})",
    "ruby": rf"#[^\n]*|(?P<kept>{_STRING})",
    "haskell": rf"--[^\n]*|\{{-.*?-\}}|(?P<kept>{_STRING})",
    "javascript": rf"//[^\n]*|/\*.*?\*/|(?P<kept>{_STRING}|`[^`]*`)",
}


def guessed_encoding_doubt(source: Source) -> str:
    """What to tell the user if an encoding was guessed, and the guess changes more than comments."""
    if not source.guesses:
        return ""
    texts = (blob.read() for name, blob in source.files if is_unit(name, source.language))
    if all(_is_ascii_outside_comments(text, source.language.family) for text in texts):
        return ""
    name, encoding = source.guesses[0]
    advice = ", or name its encoding in a first line such as `# coding: gbk`"
    return (
        f"{name} is not UTF-8, and its result may depend on our guess that its encoding is {encoding}; "
        f"save it as UTF-8{advice if source.language.family == 'python' else ''}"
    )


def kept_bytes_doubt(source: Source) -> str:
    """The same for C and C++, whose literals keep the bytes of whatever encoding they were saved in."""
    if source.language.family != "c":
        return ""
    texts = (blob.read() for name, blob in source.files if is_unit(name, source.language))
    if all(is_utf8(text) or _is_ascii_outside_comments(text, "c") for text in texts):
        return ""
    return (
        f"{source.path} has text in another encoding than UTF-8, which may be why it fails; save it as UTF-8"
    )


def _is_ascii_outside_comments(data: bytes, family: str) -> bool:
    text = data.decode(errors="replace")
    if family not in _COMMENTS:
        return with_literals_only(text).isascii()
    return re.sub(_COMMENTS[family], lambda found: found["kept"] or "", text, flags=re.DOTALL).isascii()
