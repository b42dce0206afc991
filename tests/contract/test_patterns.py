"""Words that match a regular expression."""

import re
from random import Random

import pytest

from ojharness.contract import describe
from ojharness.contract.language.regex.parse import shape_of
from ojharness.contract.language.regex.spellers import CopyingSpeller, RandomSpeller
from ojharness.errors import UsageError
from tests.contract.helpers import drawn, fault_in, parsed, refusal_of, smallest, unreached
from tests.contract.specs import contract_of

NAME = "[A-Z][a-z]{0,9}"
PATTERNS = [
    NAME,
    r"^-?(0|[1-9]\d{0,99})(\.\d+)?$",
    r"((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}\d{1,3}",
    r"\w+@[a-z]+(\.[a-z]{2,3})+",
    "(MON|TUE|THU)+",
    "[a-z]*a[a-z]*",
    "(a?b?){2,3}c|[^a-z]{7}|é.",
    r"[]\\^&|~-]+?",
    "(ab)*",
    r"\{a}[{n}]b{,2}",
]


def word_of(pattern):
    return f"lines: [s]\nvalues:\n  s:\n    pattern: '{pattern}'"


@pytest.mark.parametrize("pattern", PATTERNS)
def test_spelled_words_match_and_keep_to_their_length(pattern):
    shape, rng = shape_of(pattern), Random(0)
    for length in range(60):
        word = RandomSpeller(rng, None).word(shape, length)
        mended = CopyingSpeller(word[1:]).word(shape, len(word) - 1)
        assert re.fullmatch(pattern, word) and re.fullmatch(pattern, mended)
        assert len(mended) <= len(word) <= max(length, shape.shortest)
    assert all(re.fullmatch(pattern, case["s"]) for case in drawn(word_of(pattern), 10))


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("[a-z", "unterminated character set"),
        ("a{99999999999}", "too large"),
        ("(a{9999}){9999}", "longer than the limit"),
        ("[[:alpha:]]", "nested set"),
        ("[a-z ]+", "cannot hold a space"),
        (r"a\sb", "cannot hold a space"),
        (r"a\n", "only printable"),
        (r"(a)\1", "reference to a group"),
        ("(?=a).", "looking ahead"),
        ("(?i)a", "flags"),
        *(
            (f"[a-z]{braces}", f"{braces} is not a repeat")
            for braces in ("{n}", "{1,1e5}", "{1, 5}", "{1..5}")
        ),
        ("a^b", "leave out ^"),
        ("", "matches no characters"),
        *(
            (pattern, "may never end")
            for pattern in ("(a+)+", "(a|aa)+b", "(a|a)*", "([a-z]{1,9}){1,30}", "(a?){40}a{40}", ".*.*.*x")
        ),
    ],
)
def test_a_bad_pattern_is_refused(pattern, message):
    assert message in refusal_of(word_of(pattern))


def test_a_pattern_that_yaml_takes_for_a_list_is_named():
    assert "quote the pattern" in refusal_of("lines: [s]\nvalues: {s: {pattern: [a-z]}}")


def test_a_word_must_match_in_full():
    assert fault_in("names and codes", "2 AB\nAl BOb\n") == f"2:4: name[1]: 'BOb' does not match '{NAME}'"
    assert "does not match" in fault_in(word_of(r"\d."), "1é\n")
    assert parsed(word_of("a+"), "a" * 5000 + "\n") and parsed(word_of("a*"), "\n") == [{"s": ""}]
    assert f"  s: a word that matches {NAME}" in describe(contract_of(word_of(NAME)))


def test_lengths_follow_the_cap_and_pins():
    assert {len(case["s"]) for case in drawn(word_of("[A-Z][a-z]*"), 150, size=4)} == {1, 2, 3, 4}
    assert len(drawn(word_of("(ab|c){1,20000}"), pins={"s": "max"})[0]["s"]) == 40_000
    assert drawn(word_of(NAME), pins={"s": "Ann"}) == [{"s": "Ann"}]
    with pytest.raises(UsageError, match="has the pinned length"):
        drawn(word_of("(ab)+"), pins={"s": "5"}, tries=9)
    with pytest.raises(UsageError, match="s is a word that matches"):
        drawn(word_of(NAME), pins={"s": "ann"})


@pytest.mark.parametrize("seed", range(3))
def test_a_word_shrinks_within_its_pattern(seed):
    assert smallest(word_of(NAME), lambda case: "z" in case["s"], seed) == "Az\n"
    assert (
        smallest(word_of(r"[a-z]+@[a-z]+\.(com|org)"), lambda case: "g" in case["s"][-1], seed) == "a@a.org\n"
    )


def test_only_a_bounded_length_is_to_be_covered():
    assert unreached(word_of(NAME), "A\n") == ["the length of s never reaches its upper bound 10"]
    assert unreached(word_of("a+"), "aa\n") == []
