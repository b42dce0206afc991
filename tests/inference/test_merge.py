"""Which facts the merger lets stand, and how a spec shows them."""

import pickle
from decimal import Decimal
from random import Random

import pytest

from ojharness.base.yamlnodes import parse_yaml
from ojharness.contract import compile_input, read, write
from ojharness.contract.generate.generator import generate
from ojharness.inference.draft import Draft
from ojharness.inference.facts import (
    Bound,
    Choices,
    Form,
    Integers,
    Letters,
    Origin,
    Pattern,
    Rule,
    Source,
    Total,
)
from ojharness.inference.inference import draft_for
from ojharness.inference.layout.formulas import LESS_ONE, Formula
from ojharness.inference.layout.shapes import LineShape, ListShape, Rest, Run
from ojharness.inference.merge import merge
from ojharness.inference.sources.pins import widen_to_include_pins
from ojharness.inference.sources.probes.ceilings import with_true_ceilings
from ojharness.inference.sources.probes.loosening import probed
from ojharness.inference.spec_text import contract_of, spec_text
from ojharness.inference.terms import Name, term
from tests.inference.test_inference import examples, lines_of

GUESS, PROBE = Origin(Source.TESTS), Origin(Source.PROBES)
SAID, TYPED = Origin(Source.STATEMENT, "as written"), Origin(Source.CONSTRAINTS, "as typed")
PAIR = (LineShape(("n", "k")),)
WORD = (LineShape(("n",)), LineShape(("s",)))
ARRAY = (LineShape(("n",)), LineShape((), Run("a", Formula.of(Name("n")))))


def high(subject, limit, origin, **options):
    return Bound(term(subject), "high", term(str(limit)), origin, **options)


def low(subject, limit, origin):
    return Bound(term(subject), "low", term(str(limit)), origin)


def rows_of(*body, count="t"):
    return LineShape((count,)), ListShape("rows", Formula.of(Name(count)), body)


def drafted(layout, samples, *facts, has_cases=False):
    """With the layout's own names."""
    draft = draft_for(layout, examples(samples), has_cases).drafts[0].adding(*facts)
    return Draft(draft.layout, draft.cases, draft.facts, {}, draft.seen, draft.sizes)


def comment_on(draft, start):
    return next(line for line in spec_text(draft).splitlines() if line.strip().startswith(start)).split("# ")[
        1
    ]


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ([], "1..10"),
        ([low("k", 50, SAID)], "50..59"),
        ([high("k", -5, SAID)], "-15..-5"),
        ([high("k", 9, GUESS), high("k", 50, PROBE)], "1..50"),
        ([high("k", 70, SAID), high("k", 60, SAID), high("k", 9, GUESS)], "1..60"),
        ([high("k", 70, TYPED), high("k", 60, SAID)], "1..70"),
        ([high("k", "2**6", SAID), high("k", 70, SAID)], "1..2**6"),
        ([high("k", "n", GUESS), high("k", 60, SAID)], "1..60"),
        ([high("k", "n", SAID), high("k", 9, GUESS)], "1..n"),
        (
            [high("k", "n", SAID), high("k", "n", TYPED), high("k", "2*n", SAID), high("k", 7, TYPED)],
            "1..min(n, 2*n, 7)",
        ),
        ([high("k", "n", GUESS), high("k", 9, GUESS, is_spare=True)], "1..n"),
        ([high("k", "n", GUESS), high("k", 9, GUESS)], "1..min(n, 9)"),
        ([Bound(Name("k"), "high", Decimal("7.5"), SAID)], "1..7"),
        ([Form("k", Integers(), SAID), high("len(k)", 3, SAID)], "1..10"),
        ([high("len(k)", 3, SAID)], "{chars: a-z, length: 1..3}"),
        ([Form("k", Letters("ab"), SAID), Form("k", Choices(("N", "no")), TYPED)], "N | no"),
        ([Form("k", Choices(("a.b",)), SAID)], '{pattern: "a\\\\.b"}'),
    ],
)
def test_the_domain_of_a_name(facts, expected):
    draft = Draft(PAIR, facts=(high("n", 20, SAID), *facts))
    assert f"k: {expected}" in lines_of(draft)
    contract_of(draft)


def test_a_stated_form_undoes_the_guesses_that_took_the_name_for_another_type():
    samples = ["4\n3 1 4 2\n", "5\n2 5 1 4 3\n"]
    assert "- permutation(a)" in lines_of(drafted(ARRAY, samples))
    lines = lines_of(drafted(ARRAY, samples, Form("a", Letters("0-9"), SAID)))
    assert lines[-1] == 'a: {chars: "0-9", length: 1}'


@pytest.mark.parametrize("words", [("ab", "ab", "ab"), ("12:30", "07:45", "23:05")])
@pytest.mark.parametrize("fact", [Form("s", Letters("a-z0-9:"), SAID), high("len(s)", 9, SAID)])
def test_a_stated_fact_undoes_a_fixed_or_joined_word(words, fact):
    samples = [f"{n}\n{word}\n" for n, word in enumerate(words, 20)]
    assert "- s" not in lines_of(drafted(WORD, samples))
    assert "- s" in lines_of(drafted(WORD, samples, fact))


def test_a_stated_bound_settles_whether_digits_are_a_number():
    assert "s: 101101..1e9" in lines_of(drafted(WORD, ["6\n101101\n"], high("s", 10**9, SAID)))


def test_a_stated_length_of_a_pattern_becomes_a_rule():
    draft = Draft(WORD, facts=(Form("s", Pattern("[a-z]+"), SAID), high("len(s)", "n", SAID)))
    assert lines_of(draft)[-1] == "- len(s) <= n"


def test_a_list_of_words_has_a_length_of_its_own():
    layout = (LineShape((), Run("w", Rest.VALUES)),)
    lines = lines_of(drafted(layout, ["ab c\n"], high("len(w)", 30, SAID), high("width(w)", 4, SAID)))
    assert {'w: {chars: "abc", length: 1..4}', "- 1 <= len(w) <= 30"} <= set(lines)


def test_rules_come_once_from_their_surest_source():
    rules = [Rule(term("n != k"), GUESS), Rule(term("n % 2 == 0"), GUESS), Rule(term("n != k"), SAID)]
    assert merge(Draft(PAIR, facts=tuple(rules))).rules == (rules[2], rules[1])


def test_a_stated_total_replaces_a_guess_and_a_guess_leaves_room_for_one_case():
    guessed = drafted(rows_of(*ARRAY), [], Total(Name("n"), 50, GUESS), high("n", 99, SAID), has_cases=True)
    assert lines_of(guessed)[1] == "cases: {count: 1..10, total: {n: 99}}"
    assert lines_of(guessed.adding(Total(Name("n"), 500, SAID)))[1].endswith("{n: 500}}")


def test_each_line_names_its_source():
    facts = low("n", 1, SAID), high("n", 10, SAID), high("k", 10, TYPED), Rule(term("n != k"), SAID)
    draft = drafted(PAIR, ["3 8\n"], *facts)
    assert comment_on(draft, "n:") == comment_on(draft, "- n != k") == "statement: as written"
    assert comment_on(draft, "k:") == "--constraints: as typed; guessed: the lower bound"
    assert merge(draft).guessed_bounds() == [(Name("k"), "low")]


def test_a_quote_stays_a_short_comment():
    quote = "n\nrules: [\x1b\x85\u2028\ufffe" + "x" * 500
    text = spec_text(Draft(PAIR, facts=(high("n", 5, Origin(Source.VALIDATOR, quote)),)))
    assert len(text) < 400
    assert list(parse_yaml(text.encode(), "spec").fields()["input"].fields()) == ["lines", "values"]


@pytest.mark.parametrize("names", ["N A_1 x0", "no on Y", "if max None", "file len until", "é è type"])
def test_any_identifier_may_be_a_name(names):
    n, rows, x = names.split()
    layout = LineShape((n,)), ListShape(rows, Formula.of(Name(n)), (LineShape((x,)),))
    draft = drafted(layout, ["5\n3\n1\n2\n5\n4\n"])
    contract = compile_input(parse_yaml(spec_text(draft).encode(), "spec").fields()["input"])
    assert read(contract, b"2\n2\n1\n", strict=True)
    assert lines_of(draft)[-1].startswith("- permutation(")


@pytest.mark.parametrize(("count", "rows"), [("(n+1)//2", 2), ("n+k-1", 4), ("3", 3), ("min(n, k)", 2)])
def test_a_count_may_be_any_term(count, rows):
    row = LineShape((), Run("a", Formula.of(term("index(g)+1"))))
    layout = (*PAIR, ListShape("g", Formula.of(term(count)), (row,)))
    sample = "3 2\n" + "".join("7 " * (at + 2) + "\n" for at in range(rows))
    draft = drafted(layout, [sample])
    assert f"- g[{count}]: a[index(g)+1]" in lines_of(draft)
    assert pickle.loads(pickle.dumps(draft)) == draft
    assert draft_for(layout, examples([sample + "7\n"]), False) is None


def test_a_usual_count_is_the_one_that_the_search_knows():
    assert Formula.of(term("N-1")) == Formula(LESS_ONE, ("N",))


@pytest.mark.parametrize("samples", [[], ["2\n1 2\n3 4\n"]])
def test_cases_may_be_single_lines(samples):
    draft = drafted(rows_of(*PAIR), samples, has_cases=True)
    assert lines_of(draft)[1:4] == ["cases: {count: 1..10}", "lines:", "- n k"]
    contract = contract_of(draft)
    assert write(contract, generate(contract, Random(0), cases=2)).count(b"\n") == 3


def test_probes_and_pins_leave_stated_facts_alone():
    stated = [low(name, 2, SAID) for name in "nk"] + [high("n", 9, SAID), high("k", "n", SAID)]
    draft = drafted(PAIR, ["5 3\n"], *stated, Rule(term("n != k"), SAID))
    asked = []
    assert probed(draft, [b"5 3\n"], asked.append, 60) == draft
    assert with_true_ceilings(draft, {100}, asked.append, 60) == draft
    assert widen_to_include_pins(draft, {"n": 500, "k": 0}) == draft
    assert not asked


def test_a_pin_stretches_a_guess():
    assert "n: 1..500" in lines_of(widen_to_include_pins(drafted(PAIR, ["5 30\n"]), {"n": 500}))
