"""One student's odd archive costs only that student's row."""

import bz2
import io
import os
import struct
import tarfile
import zipfile
from pathlib import Path

import pytest

import ojharness
from ojharness.classroom import work
from tests.classroom.classes import sum_problem, zipped
from tests.support import SUM, write

pytestmark = pytest.mark.usefixtures("here")

MIB = 1 << 20


def nested(depth):
    data = zipped({"main.py": SUM})
    for _ in range(depth):
        data = zipped({"a.zip": data})
    return data


def understated(size):
    """Its one source says that it has 10 bytes. zipfile unpacks all of a bzip2 stream regardless."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("main.py", bytes(size))
    stored = bytearray(data.getvalue())
    struct.pack_into("<I", stored, stored.index(b"PK\1\2") + 24, 10)
    return bytes(stored)


def with_long_name(mebibytes):
    """tarfile reads the name of a member whole."""
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, mebibytes * MIB
    return bz2.compress(header.tobuf(tarfile.GNU_FORMAT)) + bz2.compress(b"a" * MIB) * mebibytes


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="only Linux limits the address space")
@pytest.mark.parametrize("as_zip", [False, True])
def test_each_costs_one_row_and_says_why(monkeypatch, as_zip):
    monkeypatch.setattr(work, "_READING_BYTES", 16 * MIB)
    monkeypatch.setattr(work, "MAX_ENTRIES", 100)
    odd = {
        "deep.zip": (zipped({"d/" * 20_000 + "main.py": SUM}), "past the limit of 64 folders"),
        "long.zip": (zipped({"d" * 60_000 + ".py": SUM}), "2,048 characters"),
        "many.zip": (zipped({f"{number}.txt": "" for number in range(101)}), "limit of 100 files"),
        "nested.zip": (nested(3), "within 3 other archives"),
        "hollow.zip": (zipped({}), "shows no files"),
        "packed.7z": (b"7z", "only zip and tar"),
        "header.tar.bz2": (with_long_name(1024), "more memory than the limit"),
        "lying.zip": (understated(MIB), "damaged"),
    }
    files = {name: data for name, (data, _) in odd.items()}
    files |= {"ann.zip": nested(2), "zoe.zip": zipped({"d/" * 30 + "main.py": SUM})}
    sum_problem()
    write({"class.zip": zipped(files)} if as_zip else {f"class/{name}": data for name, data in files.items()})
    students = ojharness.grade("sum", "class.zip" if as_zip else "class", groups=False).students
    rows = {one.id: one for one in students}
    assert [rows.pop(id).score for id in ("ann", "zoe")] == [100, 100]
    for name, (_, cause) in odd.items():
        row = rows[name.partition(".")[0]]
        assert (row.status, row.score) == ("unreadable", None)
        assert cause in row.message
        assert len(row.message) < 200


def test_an_error_of_any_kind_in_the_archive_library_costs_one_row(monkeypatch):
    monkeypatch.setattr(work, "files_in_zip", lambda archive: struct.unpack("<Q", b""))
    sum_problem()
    write({"class/ann/main.py": SUM, "class/bob.zip": nested(0)})
    assert [one.score for one in ojharness.grade("sum", "class", groups=False).students] == [100, None]


def test_a_link_to_a_folder_outside_is_unread_work():
    sum_problem()
    write({"class/ann/main.py": SUM, "class/bob/README.md": ""})
    Path("class/bob/src").symlink_to("../ann")
    Path("class/cy").symlink_to("ann")
    students = ojharness.grade("sum", "class", groups=False).students
    assert [(one.score, "is a link" in one.message) for one in students] == [
        (100, False),
        *[(None, True)] * 2,
    ]
