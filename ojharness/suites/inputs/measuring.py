"""The spans of an input that comes as text: a stored test, or a file of the user's generator."""

from ojharness.contract import Contract, InputError, read
from ojharness.contract.generate.spans import Spans, spans_in
from ojharness.contract.io.reader import LARGE_BYTES

_FIRST_FILES = 16
_BYTES_A_FILE = 100  # What is read of a generator's later files, on average.


def spans_of_text(contract: Contract, data: bytes) -> Spans:
    """Empty for an input that does not follow the contract."""
    try:
        return spans_in(contract, read(contract, data, strict=False))
    except InputError:
        return {}


def is_worth_reading(data: bytes, place: int, *, is_stored: bool) -> bool:
    """Whether to read an input only to measure it. The larger a generator's files, the fewer are read."""
    if len(data) >= LARGE_BYTES:
        return False
    return is_stored or place < _FIRST_FILES or place % (1 + len(data) // _BYTES_A_FILE) == 0
