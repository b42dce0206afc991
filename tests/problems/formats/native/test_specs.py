import json

import jsonschema
import pytest
import yaml

from ojharness.errors import UsageError
from ojharness.model import MIB, Limits
from ojharness.problems.formats.load import load_problem
from ojharness.problems.formats.native import plan
from ojharness.problems.formats.native import reader as native
from ojharness.problems.formats.native.schema import SCHEMA_FILE, schema, schema_bytes
from ojharness.suites.run.suite import select_tests
from tests.contract.specs import FORMATS
from tests.support import ROOT, SUM_SPEC, write

pytestmark = pytest.mark.usefixtures("here")

BOMB = "a: &a [x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{before}'] * 8)}]\n"
    for before, name in zip("abcdefg", "bcdefgh", strict=True)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nmae: x\n", r"s.yaml:1:1: unknown key 'nmae'; did you mean 'name'"),
        ("name: a\nname: b\n", r"s.yaml:2:1: duplicate key 'name'"),
        ("limits:\n\ttime: 1s\n", r"s.yaml:2:1: not valid YAML: a tab"),
        ("name:\xa0x\nsource: y\n", r"line 1 has a no-break space"),
        ("```yaml\nname: x\n```\n", r"s.yaml:1:1: not valid YAML: a Markdown fence"),
        ("input: {lines: [n, a[]]}\n", r"quote text that has a bracket"),
        ("input: {values: {s: {pattern: [a-z]+}}}\n", r"quote text that has a bracket"),
        ('input: {values: {s: {pattern: "\\d+"}}}\n', r"a backslash in single quotes"),
        ("limits: {time: soon}\n", r"s.yaml:1:16: 'soon' is not a time"),
        ("limits: {memory: -1}\n", r"s.yaml:1:18: '-1' is not a size"),
        ("format: 2\n", r"s.yaml:1:9: this spec has format 2"),
        ("checker: token\n", r"did you mean 'tokens'"),
        ("checker: {float: tiny}\n", r"s.yaml:1:18: expected a number"),
        ("checker: {program: gone.cpp}\n", r"s.yaml:1:20: no such file"),
        ("tests: {a: {needs: b}}\n", r"'b' is not a group above"),
        ("tests: {../x: {files: 1}}\n", r"a group's name"),
        ("- a\n", r"s.yaml:1:1: expected a mapping"),
        ("name: " + "[" * 50 + "]" * 50, r"nested deeper than the limit"),
        (BOMB, r"more values than the limit"),
        ("name: " + "x" * 300_000, r"larger than the limit"),
        ("input: {lines: [n], values: {n: 1..9**9**9}}\n", r"s.yaml:1:\d+: "),
        ("input: {lines: [n], values: {n: 1..9, m: 1..9}}\n", r"s.yaml:1:39: .*'m'"),
        (b"name: caf\xe9\n", r"s.yaml:1:1: this is not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_spec_gets_its_place_and_cause(text, message):
    write({"s.yaml": text})
    with pytest.raises(UsageError, match=message):
        load_problem("s.yaml")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \t\n").encode(),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_spec_reads_the_same_however_it_was_saved(save):
    text = "name: Café\nlimits: {time: 500ms, memory: 32MB}\ninput:\n  lines: [n]\n  values:\n    n: 1..9\n"
    write({"clean.yaml": text, "saved.yaml": save(text)})
    clean, saved = load_problem("clean.yaml"), load_problem("saved.yaml")
    assert (saved.name, saved.limits, saved.input) == ("Café", Limits(0.5, 32 * MIB), clean.input)


def test_yaml_scalars_stay_text():
    write({"s.yaml": "name: 010\nsource: NO\nchecker: {float: 1e-6}\n"})
    problem = load_problem("s.yaml")
    assert (problem.name, problem.origin, problem.comparison.tolerance.absolute) == ("010", "NO", 1e-6)


@pytest.mark.parametrize(
    ("data", "answer"),
    [
        ("{}.in", "{}.ans"),
        ("sample-{}.in", "sample-{}.out"),
        ("input/input{}.txt", "output/output{}.txt"),
        ("input{}.txt", "output{}.txt"),
        ("in/{}.txt", "out/{}.txt"),
        ("sum.in.{}", "sum.out.{}"),
        ("Sum.{}.IN", "Sum.{}.OUT"),
        ("{}", "{}.a"),
    ],
)
def test_plain_folders_pair_up_in_natural_order(data, answer):
    for number in (10, 2):
        write({"t/" + data.format(number): f"in {number}", "t/" + answer.format(number): f"out {number}"})
    write({"t/.hidden.in": "", "t/1.in~": "", "t/README.md": ""})
    pairs = [(test.input.read(), test.answer.read()) for test in load_problem("t").tests]
    assert pairs == [(b"in 2", b"out 2"), (b"in 10", b"out 10")]


def test_ans_is_preferred_to_out_and_an_orphan_answer_stops_whatever_uses_the_tests():
    write({"t/1.in": "", "t/1.ans": "right", "t/1.out": "example"})
    assert load_problem("t").tests[0].answer.read() == b"right"
    write({"t/2.ans": ""})
    problem = load_problem("t")
    with pytest.raises(UsageError, match=r"2\.ans: an answer without an input"):
        select_tests(problem, [])


def test_a_workspace_is_found_from_below_and_hides_a_bundled_id(here, monkeypatch):
    write({"problems/uva1589/problem.yaml": "name: Mine\n", "deep/er/x": ""})
    monkeypatch.chdir(here / "deep/er")
    assert (load_problem("uva1589").name, load_problem("poj1970").name) == ("Mine", "The Game")
    with pytest.raises(UsageError, match="did you mean 'poj1970'"):
        load_problem("poj1907")


def test_the_published_schema_is_current_and_has_the_loaders_keys():
    assert (ROOT / "problems" / SCHEMA_FILE).read_bytes() == schema_bytes()
    jsonschema.Draft7Validator.check_schema(json.loads(schema_bytes()))
    keys = schema()["properties"]
    assert set(keys) == set(native.KEYS)
    assert set(keys["limits"]["properties"]) == set(native.LIMIT_KEYS)
    assert set(keys["tests"]["additionalProperties"]["properties"]) == set(plan.GROUP_KEYS)


def test_the_schema_accepts_real_specs_and_refuses_slips():
    files = [*ROOT.glob("problems/*/problem.yaml"), *ROOT.glob("ojharness/template/*/problems/problem.yaml")]
    specs = [yaml.safe_load(file.read_text()) for file in files] + [yaml.safe_load(SUM_SPEC)]
    specs += [{"input": yaml.safe_load(text)} for text, _ in FORMATS.values()]
    specs += [
        {"checker": form} for form in ("lines", {"float": 1e-6}, {"program": "c.cpp", "protocol": "kattis"})
    ]
    validator = jsonschema.Draft7Validator(schema())
    assert [error.message for spec in specs for error in validator.iter_errors(spec)] == []
    for slip in ({"limit": {}}, {"checker": {"mode": "words"}}, {"input": {"cases": {"blank_line": "yes"}}}):
        assert not validator.is_valid(slip)
