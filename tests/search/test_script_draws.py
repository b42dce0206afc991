"""A package's own generators as sources of new inputs."""

import hashlib
from pathlib import Path

import pytest

from ojharness.execution.programs.languages import load_languages
from ojharness.execution.programs.sources import load_source, source_from_text
from ojharness.model import OwnSetup, ScriptLine
from ojharness.suites.inputs.reseeding import with_open_seed
from tests.execution.harness import language
from tests.support import judge, write

pytestmark = pytest.mark.usefixtures("here")

# Only the generator can make a legal input: the word is a hash of the number.
GENERATOR = """
    import hashlib, random, sys
    most, seed = map(int, sys.argv[1:])
    random.seed(seed)
    n = random.randint(1, most)
    print(n, hashlib.sha1(b"%d" % n).hexdigest())
"""
VALIDATOR = """
    import hashlib
    n, word = input().split()
    assert hashlib.sha1(n.encode()).hexdigest() == word and int(n) < 100
"""
RIGHT = "print(int(input().split()[0]))\n"


def task():
    """Its tests all have a small n. Another seed may make the second command's input illegal."""
    write(
        {
            "t/task.yaml": "name: t\ntime_limit: 1\ninfile: ''\noutfile: ''\n",
            "t/gen/GEN": "2 1\n120 31\n2 5\n",
            "t/gen/generator.py": GENERATOR,
            "t/gen/validator.py": VALIDATOR,
            "t/sol/solution.py": RIGHT,
            "wrong.py": "n = int(input().split()[0])\nprint(n if n < 20 else 0)\n",
        }
    )


def is_legal(text):
    number, word = text.split()
    return 20 <= int(number) < 100 and hashlib.sha1(number.encode()).hexdigest() == word


def test_stress_finds_what_only_the_generator_can_make():
    task()
    assert judge("run", "t", "wrong.py").code == 0
    outcome = judge("stress", "t", "wrong.py", "--seed", 1, "--files", 150, "--shrink-time", 0.1, "--json")
    assert is_legal(outcome.found["input"])
    assert "the package's own generators made" in outcome.out


def test_harden_and_gen_call_it_too():
    task()
    assert judge("harden", "t", "wrong.py", "--seed", 1, "--save").code in (0, 1)
    [new] = Path(".").glob("*/**/hardened*.in")
    assert is_legal(new.read_text())
    assert judge("gen", "t", "generator", "--files", 1, "--out", "new").code == 0
    [made] = Path("new").glob("*.in")
    assert made.read_text()[:2] in ("1 ", "2 ")


@pytest.mark.parametrize(
    ("text", "is_validated", "args"),
    [
        ("srand(atoi(argv[2]));", False, ("5", "{seed}")),
        ("std::mt19937_64 rng((unsigned)std::stoi(argv[1]));", False, ("{seed}", "7")),
        ("random.seed(int(sys.argv[2]))\n", False, ("5", "{seed}")),
        ("seed, n = map(int, sys.argv[1:])\n", False, ("{seed}", "7")),
        ("int n = atoi(argv[1]); srand(atoi(argv[1]));", True, None),
        ("seed = int(sys.argv[1])\nrandom.seed(seed)\n", False, ("{seed}", "7")),
        ("seed = int(sys.argv[1])\nrandom.seed(seed)\nn = 9 * seed\n", False, None),
        ("n, seed = sys.argv[1:]\nrandom.seed(seed)\nn = 9 * seed\n", False, None),
        ("n, seed = sys.argv[1:]\nrandom.seed(seed)\nn = 9 * seed\n", True, ("5", "{seed}")),
        ("srand(atoi(argv[3]));", True, None),
        ("random.seed(sys.argv[1] + sys.argv[2])\n", True, None),
        ("int main(int argc, char **argv) { registerGen(argc, argv, 1); }", False, ("5", "7", "{seed}")),
        ("main(int argc) { registerGen(argc); if (argc > 3) k = 1; }", False, None),
        ("main(int argc) { registerGen(argc); if (argc > 3) k = 1; }", True, ("5", "7", "{seed}")),
    ],
)
def test_a_seed_goes_only_where_the_source_shows_its_place(text, is_validated, args):
    line = ScriptLine(source_from_text("gen.py", text, language("python")), ("5", "7"), (("1", ""),))
    seeded = with_open_seed(line, is_validated=is_validated)
    assert (seeded and seeded.args) == args


def test_a_generator_that_its_build_script_writes_has_no_known_seed():
    write({"gen/build": "echo > run\n"})
    line = ScriptLine(load_source(Path("gen"), load_languages(OwnSetup())), ("5",), (("1", ""),))
    assert with_open_seed(line, is_validated=True) is None
