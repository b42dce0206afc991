"""A gradebook's CSV export, as it was saved."""

import contextlib
import csv
import functools
import io
import itertools
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ojharness.base.blobs import Blob
from ojharness.base.encodings import OF_SOURCES, guess_encoding, is_utf8, to_unix
from ojharness.base.units import show_bytes
from ojharness.classroom.names import words_of
from ojharness.classroom.worksheet import participant_column, tells_lateness, worksheet_columns
from ojharness.errors import UsageError

MAX_ROSTER_BYTES = 16 << 20

# Headings, less their case, accents and punctuation. Of two ids, the earlier is preferred.
_IDS = (
    *("githubusername", "github", "id", "identifier", "username", "userid", "canvasid", "studentid", "sid"),
    *("canvasuserid", "sisuserid", "sisloginid", "loginid", "login", "netid", "idnumber"),
    *("studentnumber", "studentno"),
    *("rosteridentifier", "studentrepositoryname", "emailaddress", "email", "mail"),
    *("identifiant", "identificador", "benutzername", "matrikelnummer", "emailadresse", "学号", "用户名"),
)
_FULL_NAMES = (
    *("student", "fullname", "studentname", "sortablename", "name"),
    *("vollstandigername", "nomcomplet", "nombrecompleto", "姓名"),
)
_FIRST_NAMES = ("firstname", "givenname", "first", "vorname", "prenom", "nombre")
_LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname", "nom", "apellidos", "apellido")
_GROUPS = (
    *("group", "groupname", "team", "teamname"),
    *("gruppe", "groupe", "grupo", "gruppo", "equipe", "equipo"),
)
MAXIMUM = (
    *("maximumgrade", "maximum", "maxgrade", "maxpoints", "maxscore", "outof", "pointspossible"),
    *("bestwertung", "maximalpunktzahl", "calificacionmaxima", "notemaximale", "bareme", "notamaxima"),
    "满分",
)
_KNOWN = {*_IDS, *_FULL_NAMES, *_FIRST_NAMES, *_LAST_NAMES}
_NO_STUDENT = re.compile(r"(?i)(?:grand )?totals?|averages?|mean|median|(?:exported|generated|source)\b.*")
_ROWS_ABOVE_HEADINGS = 20

CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.+) \(\d+\)")


class Roster(Struct, frozen=True):
    """A table with a row for each student. All its cells are kept, so that it can go back filled in."""

    path: str
    delimiter: str
    headings: list[str]
    rows: list[list[str]]  # Each as long as the headings.
    students: list[int]  # The rows that are.
    points_row: int | None  # Canvas's "Points Possible".
    notes: list[str]
    places: dict[str, int]  # The column of each heading, as the lists above spell it.
    has_participants: bool  # Whether its identifiers are Moodle's, such as "Participant 12".

    @property
    def is_worksheet(self) -> bool:
        """Whether it is Moodle's grading worksheet."""
        return self.has_participants and bool(self.columns(["maximumgrade", "scale"]))

    def columns(self, headings: Sequence[str]) -> list[int]:
        return [self.places[heading] for heading in headings if heading in self.places]

    @property
    def id_columns(self) -> list[int]:
        return self.columns(_IDS)

    @property
    def identity_columns(self) -> list[int]:
        return self.columns(sorted(_KNOWN))

    def cell(self, row: int, headings: Sequence[str]) -> str:
        """From the first of these columns that has anything."""
        return next(filter(None, (plain(self.rows[row][column]) for column in self.columns(headings))), "")

    def id_in(self, row: int, column: int | None) -> str:
        cell = "" if column is None else plain(self.rows[row][column])
        if self.has_participants and column == self.places["identifier"]:
            return re.sub(r"^\D+", "", cell)
        # pandas saves a column of numbers as 1007.0 if one of its cells is empty.
        return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)

    def name(self, row: int) -> str:
        """Empty if the roster has none. GitHub's `name` is the student's own choice, so it comes last."""
        identifier = "" if self.has_participants else self.cell(row, ("rosteridentifier", "identifier"))
        has_other_names = self.columns((*_FULL_NAMES, *_LAST_NAMES)) != self.columns(["name"])
        if identifier and "githubusername" in self.places and not has_other_names:
            return identifier
        parts = self.cell(row, _FIRST_NAMES), self.cell(row, _LAST_NAMES)
        full = self.cell(row, _FULL_NAMES)
        if parts[0] and full and not parts[1] and parts[0] not in full:  # "Name" beside "First name".
            return f"{parts[0]} {full}"
        return full or " ".join(filter(None, parts)) or identifier

    def group(self, row: int) -> str:
        return self.cell(row, _GROUPS)

    def is_late(self, row: int) -> bool:
        """Moodle tells only here."""
        status = self.cell(row, ["status"])
        return (self.has_participants and tells_lateness(status)) or bool(re.search(r"(?i)\blate\b", status))


def read_roster(path: Path) -> Roster:
    blob, notes = Blob.file(path), []
    if blob.size > MAX_ROSTER_BYTES:
        raise UsageError(f"{path}: a roster may be at most {show_bytes(MAX_ROSTER_BYTES)}")
    data = to_unix(blob.read())
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path}: this is a workbook; export the gradebook as CSV, or save it so")
    encoding = "utf-8" if is_utf8(data) else guess_encoding(data, OF_SOURCES)
    if encoding != "utf-8":
        notes.append(f"{path} was read as {encoding}, which is a guess; save it as CSV UTF-8 to be sure")
    text = unicodedata.normalize("NFC", data.decode(encoding))
    delimiter, above = _find_headings(path, text)
    headings, *rows = _table(path, text, delimiter, above)
    width = max(map(_used_width, (headings, *rows)))
    headings, *rows = ((row + [""] * width)[:width] for row in (headings, *rows))
    places = dict(_places(tuple(headings)))
    identity = _columns(headings, sorted(_KNOWN)) or [0]
    points_row = _points_row(headings, rows, identity)
    students = [
        at
        for at, row in enumerate(rows)
        if at != points_row and row != headings and _is_student([plain(row[one]) for one in identity])
    ]
    if not students:
        raise UsageError(f"{path}: there is no student under its headings")
    cells = [[cell.strip() for cell in rows[at]] for at in students]
    found = worksheet_columns(cells)
    if not found and (column := participant_column(cells, _columns(headings, _IDS))) is not None:
        found = {"identifier": column}
    if points_row is not None and places.get("id") == 1:  # Canvas has the name first, in any language.
        places.setdefault("student", 0)
    # A heading that we know is believed before a column's place is.
    known = _columns(headings, sorted({*_KNOWN, *_GROUPS, "status"}))
    found = {heading: at for heading, at in found.items() if heading == "identifier" or at not in known}
    places = found | {heading: at for heading, at in places.items() if at != found.get("identifier")}
    return Roster(
        str(path), delimiter, headings, rows, students, points_row, notes, places, "identifier" in found
    )


def plain(cell: str) -> str:
    """Less the spaces around it, and the marks that keep it text in a spreadsheet."""
    text = " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split())
    return quoted[1] if (quoted := re.fullmatch(r'="(.*)"', text)) else re.sub(r"^'(?=[\d=+@-])", "", text)


def _columns(headings: Sequence[str], wanted: Sequence[str]) -> list[int]:
    places = _places(tuple(headings))
    return [places[heading] for heading in wanted if heading in places]


@functools.lru_cache(maxsize=4)
def _places(headings: tuple[str, ...]) -> dict[str, int]:
    return {"".join(words_of(heading)): column for column, heading in reversed(list(enumerate(headings)))}


def _find_headings(path: Path, text: str) -> tuple[str, int]:
    """The delimiter, and the count of lines above them, under which the most headings are ones we know."""
    lines = list(itertools.islice(io.StringIO(text), _ROWS_ABOVE_HEADINGS))
    scores = {
        (delimiter, number): len(_columns(line.split(delimiter), sorted(_KNOWN)))
        for number, line in enumerate(lines)
        for delimiter in sorted(",;\t|", key=line.count, reverse=True)
    }
    if not any(scores.values()):  # Moodle's worksheet may be in a language of which we know no heading.
        scores = {key: _is_above_worksheet(lines[key[1] :], key[0]) for key in scores}
    if not any(scores.values()):
        first = repr(text.strip().partition("\n")[0][:60]) if text.strip() else "nothing"
        raise UsageError(
            f"{path}: no column says who a student is: it needs a heading such as "
            f"ID, Username, Email, Student or Name, and begins with {first}"
        )
    return max(scores, key=scores.__getitem__)


def _is_above_worksheet(lines: Sequence[str], delimiter: str) -> bool:
    with contextlib.suppress(csv.Error, ValueError):
        headings, first = itertools.islice(csv.reader(lines, delimiter=delimiter), 2)
        return len(headings) == len(first) and bool(worksheet_columns([first]))
    return False


def _table(path: Path, text: str, delimiter: str, above: int) -> list[list[str]]:
    lines = io.StringIO(text).readlines()
    reader, start = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True), above + 1
    rows: list[list[str]] = []
    try:
        for row in reader:
            if rows:
                _require_closed_quotes(lines[start - 1 : above + reader.line_num], delimiter)
                _require_fit(row, rows[0], delimiter)
            rows += [row] if any(map(str.strip, row)) else []
            start = above + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}:{start}: {error}") from None
    return rows


def _require_closed_quotes(lines: Sequence[str], delimiter: str) -> None:
    """An open quote runs to the end, or to one that was meant to open another cell."""
    if lines[1:]:
        trimmed = [line.rstrip(" \n") + "\n" for line in lines]
        try:
            list(csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise csv.Error("a quote is not closed") from None


def _require_fit(row: Sequence[str], headings: Sequence[str], delimiter: str) -> None:
    """A slip with quotes would put a student's cells in other columns, or swallow the students below."""
    broken = [column for column, cell in enumerate(row) if "\n" in cell.strip()]
    if not set(broken).isdisjoint(_columns(headings, sorted(_KNOWN))):
        raise csv.Error("a quote is not closed, or a name or an id has a line break")
    if _used_width(row) > len(headings):
        raise csv.Error(f"it has more cells than headings; put quotes around a cell that holds {delimiter!r}")


def _used_width(row: Sequence[str]) -> int:
    return max((column + 1 for column, cell in enumerate(row) if cell.strip()), default=0)


def _points_row(
    headings: Sequence[str], rows: Sequence[Sequence[str]], identity: Sequence[int]
) -> int | None:
    """A row such as "Points Possible". In any language, Canvas's is at the top, with points and no id."""
    for at, row in enumerate(rows):
        if "".join(word for column in identity for word in words_of(row[column])) in MAXIMUM:
            return at
    assignments = [at for at, heading in enumerate(headings) if CANVAS_ASSIGNMENT.fullmatch(plain(heading))]
    for at, row in enumerate(rows[:2] if assignments and _columns(headings, ["id"]) == [1] else ()):
        if not plain(row[1]) and all(plain(row[column])[:1].isdigit() for column in assignments):
            return at
    return None


def _is_student(cells: Sequence[str]) -> bool:
    filled = list(filter(words_of, cells))
    return len(filled) > 1 or (bool(filled) and not _NO_STUDENT.fullmatch(filled[0]))
