"""Temporary files work at both levels, and under bubblewrap so does /tmp itself."""

import os
import tempfile

import pytest
from msgspec.structs import replace

from ojharness.execution.isolation.jail import Jail
from ojharness.execution.supervisors.protocol import Caps, Stop
from ojharness.model import MIB
from tests.execution.harness import CONFINED, SUPERVISORS, output_of, sandbox_at, snippets, source_of

USES_BOTH = """#include <stdio.h>
int main(void) {
    char name[L_tmpnam], word[9];
    FILE *files[] = {tmpfile(), fopen(tmpnam(name), "w+")};
    for (int i = 0; i < 2; i++) {
        fprintf(files[i], "file%d", i);
        rewind(files[i]);
        if (fscanf(files[i], "%8s", word) == 1) puts(word);
    }
}
"""


@pytest.mark.parametrize("name", ["c", "cpp"])
@pytest.mark.parametrize("level", CONFINED)
def test_the_c_librarys_temporary_files_work(level, name):
    assert output_of(source_of(name, USES_BOTH), sandbox=sandbox_at(level)) == "file0\nfile1\n"


def test_a_program_may_have_a_tmpfile_of_its_own():
    text = '#include <unistd.h>\nint tmpfile = 2;\nint main(void) { return write(1, "ok", tmpfile) != 2; }\n'
    assert output_of(source_of("c", text)) == "ok"


@pytest.mark.parametrize("supervisor", SUPERVISORS)
def test_tmp_is_private_emptied_and_capped(supervisor):
    name = f"/tmp/judge-test-{os.urandom(8).hex()}"
    with snippets("bubblewrap", supervisor) as runner:
        for _ in range(2):
            stats, _ = runner.run(f"open({name!r}, 'x').write('1')".encode())
            assert (stats.succeeded, stats.wrote_files) == (True, True)
        assert not os.path.exists(name)
        assert not runner.run(b"")[0].wrote_files
        filling = b"for i in range(9): open(f'/tmp/{i}', 'wb').write(bytes(1 << 20))\ntime.sleep(9)"
        assert runner.run(filling, caps=replace(runner.caps, disk_bytes=2 * MIB))[0].stop == Stop.DISK


def test_what_a_jail_shows_below_tmp_stays_there_and_takes_no_files():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, tempfile.NamedTemporaryFile(dir="/tmp") as file:
        os.makedirs(shown := f"{folder}/inner/shown")
        places = shown, f"{folder}/inner", folder, folder.replace("/tmp/", "/.tmp/", 1)
        script = f"test -d {shown} && cat {file.name} && echo > /tmp/mine && echo seen"
        script += "".join(f"; echo > {place}/kept && echo {place}" for place in places)
        with Jail(sandbox_at("bubblewrap"), own=[shown, file.name], processes=True) as jail:
            for _ in range(2):
                caps = Caps(10, 20, 256 * MIB, MIB, MIB, 8 * MIB)
                assert jail.run(["/bin/sh", "-c", script], caps)[1].read() == b"seen\n"
                jail.clean()
