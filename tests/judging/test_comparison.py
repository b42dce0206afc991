import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from ojharness.base.blobs import CHUNK
from ojharness.base.yamlnodes import Node
from ojharness.execution.streams import Output
from ojharness.judging.comparison import compare, output_digest
from ojharness.model import Comparison, Tolerance
from ojharness.problems.formats.kattis.arguments import default_comparison, words_of

TOKENS, LINES, EXACT = (Comparison(mode) for mode in ("tokens", "lines", "exact"))
ABSOLUTE, RELATIVE = Comparison(tolerance=Tolerance(1e-6)), Comparison(tolerance=Tolerance(None, 1e-6))
LOOSE = Comparison(tolerance=Tolerance(0.5, 0.5))
LONG = b"1" + b"0" * 200 + b".0"


class InPieces(Output):
    def chunks(self):
        rng, at = random.Random(self.size), 0
        while at < self.size:
            yield self.read(step := rng.randint(1, 4), at)
            at += step


def accepts(comparison, answer, output, kind=Output):
    return compare(comparison, kind(answer), kind(output)) is None


@pytest.mark.parametrize(
    ("comparison", "answer", "output", "right"),
    [
        (ABSOLUTE, b"0.5", b"nan", False),
        (LOOSE, b"inf", b"7", False),
        (LOOSE, b"inf", b"-inf", False),
        (LOOSE, b"inf", b"inf\n", True),
        (LOOSE, b"7", b"inf", False),
        (LOOSE, b"1e400", b"1e401", False),
        (ABSOLUTE, b"1.5 2.5", b"1.5", False),
        (ABSOLUTE, b"1.5", b"1.5 2.5", False),
        (ABSOLUTE, b"0.2", b"0.200001", True),
        (ABSOLUTE, b"0.2", b"0.2000011", False),
        (ABSOLUTE, b"10", b"1_0", False),
        (ABSOLUTE, b"16", b"0x10", False),
        (ABSOLUTE, b"0", b"-0.0", True),
        (RELATIVE, b"500000000", b"500000500", True),
        (RELATIVE, b"500000000", b"500000501", False),
        (ABSOLUTE, LONG, LONG + b"0\n", True),
        (TOKENS, b"1", b"1.0", False),
        (TOKENS, b"YES", b"yes", False),
        (TOKENS, b"1\n2\n", b"1\r\n2\r\n", True),
        (LINES, b"1\n2\n", b"1\r\n2\r\n", True),
        (EXACT, b"1\n2\n", b"1\r\n2\r\n", False),
        (TOKENS, b"4 5\n", b"4\n5\n", True),
        (LINES, b"4 5\n", b"4\n5\n", False),
        (LINES, b"4 5\n", b"4 5  \n\n", True),
        (TOKENS, b"ok", b"ok\0junk", False),
        (TOKENS, b"3\n", b"3\n\0", False),
        (TOKENS, b"ac", b"ab\bc", False),
        (TOKENS, b"a b", b"a\xc2\xa0b", False),
        (TOKENS, b"\xff", b"\xfe", False),
        (EXACT, b"\n\n\n", b"", False),
    ],
)
def test_verdicts(comparison, answer, output, right):
    assert accepts(comparison, answer, output) == right
    assert accepts(comparison, answer, output, InPieces) == right


def test_exact_mode_names_a_carriage_return():
    assert "carriage return" in compare(EXACT, Output(b"1\n"), Output(b"1\r\n")).message


def lines_of(data):
    return [line.rstrip() for line in data.rstrip().split(b"\n")]


texts = st.text(" \n\ra", max_size=9).map(str.encode)


@seed(1)
@settings(max_examples=600, deadline=None, database=None)
@given(texts, texts)
def test_streaming_agrees_with_the_plain_definitions(answer, output):
    for comparison, plain in ((TOKENS, bytes.split), (LOOSE, bytes.split), (LINES, lines_of)):
        same = plain(answer) == plain(output)
        assert accepts(comparison, answer, output, InPieces) == same
        assert (
            output_digest(comparison, InPieces(answer)) == output_digest(comparison, InPieces(output))
        ) == same


@pytest.mark.parametrize("comparison", [TOKENS, LINES, EXACT, ABSOLUTE])
def test_a_difference_deep_in_a_large_output_is_placed(comparison):
    start = b"123456\n" * CHUNK
    mismatch = compare(comparison, Output.collect([start, b"8\n"]), Output.collect([start, b"9\n"]))
    assert (mismatch.answer_at, mismatch.message) == (len(start), "expected 8, got 9")


def kattis(flags):
    return default_comparison(words_of(Node(flags, "args", 1, 1)))


@pytest.mark.parametrize(
    ("flags", "answer", "output", "right"),
    [
        ("", b"Yes\n", b"yES", True),
        ("case_sensitive", b"Yes\n", b"yES", False),
        ("space_change_sensitive", b"a b\n", b"A b\n", True),
        ("space_change_sensitive", b"a b\n", b"a b", False),
        ("space_change_sensitive", b"a b\n", b"a  b\n", False),
        ("space_change_sensitive float_tolerance 0.1", b"1 b\n", b"1.05 b\n", True),
        ("float_tolerance 1e-6", b"1000000000", b"1000000001", True),
        ("float_absolute_tolerance 1e-6", b"1000000000", b"1000000001", False),
        ("float_relative_tolerance 0.5", b"0", b"0.1", False),
        ("float_tolerance 1", b"1", b"1e", False),
    ],
)
def test_the_flags_of_the_kattis_default_validator(flags, answer, output, right):
    assert accepts(kattis(flags), answer, output) == right


@pytest.mark.parametrize(
    ("answer", "output", "accepted"),
    [
        ("100", "100." + "0" * 43 + "1", True),
        ("100", "100.0000000000000001", False),
        ("1e-50", "2e-50", False),
        ("1" + "0" * 30, "1" + "0" * 29 + "1", False),
    ],
)
def test_a_tolerance_of_zero_forgives_only_digits_that_no_float_holds(answer, output, accepted):
    exact = Comparison(tolerance=Tolerance(0.0, 0.0))
    assert (compare(exact, Output(answer.encode()), Output(output.encode())) is None) == accepted
