"""What has been written about an input, beside its examples."""

from msgspec import Struct

from ojharness.model import Prose


class Documents(Struct, frozen=True):
    """The texts that inference reads."""

    statement: Prose | None = None
    validators: tuple[tuple[str, str], ...] = ()  # The name and the text of each source file.
    constraints: str = ""

    def __bool__(self) -> bool:
        return bool(self.statement or self.validators or self.constraints.strip())
