"""Other ways to build the same source."""

from msgspec import Struct
from msgspec.structs import replace

from ojharness.model import Source


class BuildVariant(Struct, frozen=True):
    """A change to a language's compile command and environment, such as a debug build needs.

    It yields a `Source` like any other, so builds, jails, kept results and clusters keep variants apart
    without knowing of them.
    """

    added: tuple[str, ...] = ()  # Words for the end of the compile command.
    dropped: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()

    def of(self, source: Source) -> Source:
        if self == PLAIN:
            return source
        language = source.language
        kept = tuple(word for word in language.compile if word not in self.dropped)
        language = replace(
            language,
            compile=kept + self.added if kept else (),
            environment=tuple(dict(language.environment + self.environment).items()),
        )
        return replace(source, language=language)


PLAIN = BuildVariant()
