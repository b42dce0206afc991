"""Text in the encodings that people really save, and bytes that are no text at all."""

import io
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import pytest

from ojharness.base.archives import unpack
from ojharness.base.encodings import to_unix
from tests.support import COMMAND, judge, needs_sandbox, write

pytestmark = pytest.mark.usefixtures("here")

RAW = b"caf\xe9 \xff\n"


@pytest.mark.parametrize(
    "codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"]
)
@pytest.mark.parametrize("text", ["1\n", "3 é\n好\n"])
def test_every_form_of_unicode_is_the_same_text(codec, text):
    assert to_unix(text.replace("\n", "\r\n").encode(codec)) == text.encode()


@pytest.mark.parametrize("data", [b"", b"1", RAW, "你好\n".encode("gbk"), b"ab\0cd\n", b"\xff\xfe\0"])
def test_other_bytes_stay(data):
    assert to_unix(data) == data


@pytest.mark.parametrize("data", [b"1\x002\n", b"\0\n", b"\0abc\n\n", b"a\0b\0cde\n", b"1\0\0\0", bytes(8)])
def test_an_early_nul_does_not_make_a_file_wide(data):
    assert to_unix(data) == data


@pytest.mark.parametrize(
    ("word", "codec", "read_as"),
    [
        ("Año", "latin-1", "cp1252"),
        ("Größe", "latin-1", "cp1252"),
        ("não é “possível”", "cp1252", "cp1252"),
        ("没有答案", "gbk", "gb2312"),
    ],
)
def test_a_source_in_a_legacy_encoding_passes_and_the_report_says_how_it_was_read(word, codec, read_as):
    write({"t/1.in": "\n", "t/1.ans": f"{word}\n", "a.py": f'print("{word}")\n'.encode(codec)})
    outcome = judge("run", "t", "a.py", "--json")
    assert outcome.first["verdict"] == "AC"
    [note] = outcome.json["notes"]
    assert note.startswith(f"a.py: a.py was read as {read_as}")


def test_utf8_is_never_guessed_at():
    write({"t/1.in": "\n", "t/1.ans": "Año\n", "a.py": 'print("Año")\n'})
    outcome = judge("run", "t", "a.py", "--json")
    assert (outcome.first["verdict"], outcome.json["notes"]) == ("AC", [])


@pytest.mark.parametrize(
    ("codec", "names"),
    [
        ("gbk", ["张伟.py", "李娜.py"]),
        ("cp437", ["Müller.py", "José.py"]),
        ("utf-8", ["Müller.py", "张伟.py"]),
    ],
)
def test_names_in_a_zip_that_does_not_say_their_encoding(codec, names):
    stand_ins = {letter * len(name.encode(codec)): name for letter, name in zip("XY", names, strict=True)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for stand_in in stand_ins:
            archive.writestr(stand_in, "")
    data = buffer.getvalue()
    for stand_in, name in stand_ins.items():
        data = data.replace(stand_in.encode(), name.encode(codec))
    write({"class.zip": data})
    folder, _ = unpack(Path("class.zip"), 1000)
    assert {path.name for path in folder.iterdir()} == set(names)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="zipfile reads a Unicode Path field from Python 3.12")
def test_a_name_in_a_unicode_path_field():
    member, name = zipfile.ZipInfo("__.py"), "张伟.py".encode()
    member.extra = struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(b"__.py")) + name
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr(member, "")
    folder, _ = unpack(Path("class.zip"), 1000)
    assert [path.name for path in folder.iterdir()] == ["张伟.py"]


def test_generated_bytes_reach_standard_output_and_saved_files_unchanged():
    needs_sandbox()
    write(
        {
            "t/1.in": "\n",
            "t/1.ans": "\n",
            "gen.py": f"import sys\nsys.stdout.buffer.write({RAW!r})\n",
            "echo.py": "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\n",
            "wrong.py": "input\n",
        }
    )
    assert subprocess.run([*COMMAND, "gen", "t", "gen.py"], capture_output=True).stdout == RAW
    judge("stress", "t", "wrong.py", "--against", "echo.py", "--generator", "gen.py", "--save")
    assert [path.read_bytes() for path in Path().glob("wrong-*.*")] == [RAW, RAW]
