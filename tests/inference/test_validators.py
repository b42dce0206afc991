"""The source of a validator, read as facts."""

from random import Random

import pytest

from ojharness.inference.facts import Bound, Choices, Decimals, Form, Letters, Pattern, Rule, Source, Total
from ojharness.inference.layout.formulas import Formula
from ojharness.inference.layout.shapes import ListShape, Until
from ojharness.inference.reading import Variable
from ojharness.inference.sources.validator import read_validator
from ojharness.inference.terms import text_of


def cpp(body, head=""):
    main = f"int main(int argc, char* argv[]) {{\n{body}\n}}\n"
    return read_validator("validator.cpp", f'#include "testlib.h"\n{head}\n{main}')


def ctd(text):
    return read_validator("input.ctd", text)


def said(reading):
    """Its bounds, rules and totals."""
    texts = []
    for fact in reading.facts if reading else ():
        match fact:
            case Bound(subject, side, limit):
                texts.append(f"{text_of(subject)}{'>=' if side == 'low' else '<='}{text_of(limit)}")
            case Rule(condition):
                texts.append(text_of(condition))
            case Total(amount, limit):
                texts.append(f"total {text_of(amount)} {limit}")
    return "; ".join(texts)


def forms(reading):
    return {fact.name: fact.spelling for fact in reading.facts if isinstance(fact, Form)}


def drawn(layout):
    def extent(end):
        return (
            text_of(end.term)
            if isinstance(end, Formula)
            else end.text
            if isinstance(end, Until)
            else end.name
        )

    def line(shape):
        if isinstance(shape, ListShape):
            return f"[{extent(shape.extent)}]({drawn(shape.body)})"
        run = [f"{shape.run.name}[{extent(shape.run.extent)}]"] if shape.run else []
        return " ".join([*shape.head, *run, *shape.tail])

    return " / ".join(map(line, layout))


GRAPH = """
# Towns and roads.
SET(most = 2 * 10^5)
INT(2, most, n) SPACE INT(n - 1, n * (n - 1) / 2, m) NEWLINE
REP(n, SPACE) FLOATP(-1.5, 10, 0, 3) END NEWLINE
REPI(i, m)
  INT(1, n, u[i]) SPACE INT(1, n, v[i]) SPACE REGEX("toll|free") NEWLINE
  ASSERT(u[i] != v[i] && !(u[i] > v[i]))
END
IF(m > 0) ASSERT(UNIQUE(u, v)) END
EOF
"""
CASES = """
#define forn(i, n) for (int i = 0; i < int(n); i++)
#define LIMIT 2e5
constexpr long long BIG = 1'000'000'000LL * 1000;
int total;
void one_case() {
    int n = inf.readInt(1, LIMIT, "n");
    inf.readSpace();
    int k = inf.readInt(0, n / 2, "k");  // inf.readInt(5, 6);
    inf.readEoln();
    total += n;
    ensuref(total <= LIMIT, "the sum of n is too large");
    forn(i, n) {
        inf.readLong(-BIG, BIG, format("a[%d]", i + 1));
        if (i + 1 < n) inf.readSpace(); else inf.readEoln();
    }
    inf.readLine("[01]{" + to_string(n) + "}", "s");
}
"""
EACH_CASE = 'int t = inf.readInt(1, 1 << 10, "t"); inf.readEoln(); while (t--) one_case(); inf.readEof();'


def test_a_checktestdata_script_is_a_contract():
    reading = ctd(GRAPH)
    assert drawn(*reading.layouts) == "n m / v1[n] / [m](u v v2)"
    assert said(reading) == (
        "n>=2; n<=2e5; m>=n-1; m<=n*(n-1)//2; v1>=-1.5; v1<=10; u>=1; u<=n; v>=1; v<=n; "
        "u != v; u <= v; distinct(u, v)"
    )
    assert (forms(reading)["v1"], forms(reading)["v2"]) == (Decimals(0, 3), Choices(("toll", "free")))
    assert reading.variables[1:3] == (Variable("m", False), Variable("v1", True))
    assert (reading.facts[0].origin.source, reading.facts[0].origin.quote) == (
        Source.VALIDATOR,
        "INT(2, most, n)",
    )
    assert not reading.case_counter
    assert ctd("\ufeff" + GRAPH.replace("\n", "\r\n")) == reading


def test_a_testlib_validator_gives_its_cases_and_their_total():
    reading = cpp(EACH_CASE, CASES)
    assert (drawn(*reading.layouts), reading.case_counter) == ("t / [t](n k / a[n] / s)", "t")
    assert said(reading) == (
        "t>=1; t<=1024; n>=1; n<=2e5; k>=0; k<=n//2; a>=-1e12; a<=1e12; len(s)>=n; len(s)<=n; total n 200000"
    )
    assert forms(reading)["s"] == Letters("01")
    assert [variable.name for variable in reading.variables if variable.is_listed] == ["a"]


def test_validation_h_gives_its_tags():
    reading = cpp("""
        InputValidator v(argc, argv);
        const int n = v.read_integer("n", 1, 100); v.newline();
        v.read_integers("x", n, 0, 999, StrictlyIncreasing);
        v.read_strings("name", n, 1, 8, "abcdefghijklmnopqrstuvwxyz-", Unique, Newline);
        v.read_float("p", 0, 0.5); v.space(); v.test_strings({"yes", "no"}, "answer"); v.newline();
        v.check(n % 2 == 0, "n is odd");
        return 0;
        v.read_integer("unreached", 1, 2);
    """)
    assert drawn(*reading.layouts) == "n / x[n] / [n](name) / p answer"
    assert said(reading) == (
        "n>=1; n<=100; x>=0; x<=999; sorted(x); distinct(x); len(name)>=1; len(name)<=8; distinct(name); "
        "p>=0; p<=0.5; n % 2 == 0"
    )
    assert forms(reading)["name"] == Letters("a-z-")


N = 'int n = inf.readInt(1, 9, "n"); inf.readEoln(); '
X = 'int x = inf.readInt(1, 9, "x"); inf.readEoln(); '
EACH = "for (int i = 0; i < n; i++) "


@pytest.mark.parametrize(
    ("body", "layout", "facts"),
    [
        ('inf.readInts(n - 1, 0, n, "p_i"); inf.readEoln();', "p[n-1]", "p>=0; p<=n"),
        (
            "for (int i = 2; i <= n; ++i) { int p = inf.readInt(1, i - 1); inf.readEoln(); }",
            "[n-1](p)",
            "p>=1; p<=index(rows(p))",
        ),
        ("vector<int> a(n); for (auto &x : a) { x = inf.readInt(); inf.readEoln(); }", "[n](x)", ""),
        (EACH + "{ int a = inf.readInt(); inf.readChar(i == n - 1 ? '\\n' : ' '); }", "a[n]", ""),
        (EACH + '{ inf.readInts(i + 1, 0, 1, "a"); inf.readEoln(); }', "[n](a[index(rows1)])", "a>=0; a<=1"),
        ('inf.readTokens(n, "[a-z]{1, 5}", "w"); inf.readEoln();', "w[n]", "width(w)>=1; width(w)<=5"),
        (
            r'string s = inf.readLine("[a-z\\ ]{0,80}"); ensure(s[0] != ' + "'a');",
            "s[TEXT]",
            'len(s)>=0; len(s)<=80; s[1] != "a"',
        ),
        ("while (!inf.eof()) { int y = inf.readInt(); inf.readEoln(); }", "[until EOF](y)", ""),
        (
            "set<pair<int, int>> e;"
            + EACH
            + "{ int u = inf.readInt(); inf.readSpace(); int v = inf.readInt();"
            'ensuref(!e.count({u, v}), "twice"); e.insert(make_pair(u, v)); inf.readEoln(); }',
            *("[n](u v)", "distinct(u, v)"),
        ),
        ('if (n > 5 || n == 2) quitf(_fail, "no");', "", "n <= 5; n != 2"),
        (
            "int last = 0;" + EACH + '{ last = inf.readInt(last + 1, 50, "x"); inf.readEoln(); }',
            "[n](x)",
            "x<=50; sorted(x); 1 <= x; distinct(x)",
        ),
        (
            "int a[9];" + EACH + "{ a[i] = inf.readInt(); if (i) ensure(a[i] <= a[i-1]); inf.readEoln(); }",
            "[n](a)",
            "sorted(-a)",
        ),
        (
            "set<int> seen;"
            + EACH
            + "{ int y = inf.readInt(); ensure(seen.insert(y).second); inf.readEoln(); }",
            "[n](y)",
            "distinct(y)",
        ),
        (
            "long long s = 0;"
            + EACH
            + "{ string w = inf.readToken(); s += w.size(); inf.readEoln(); } assert(s < 50);",
            "[n](w)",
            "sum(len(w)) < 50",
        ),
        (
            "auto node = [&]() { return inf.readInt(1, n) - 1; };"
            "int u = node(); ensure(u != 0); inf.readEoln();",
            "v1",
            "v1>=1; v1<=n; v1-1 != 0",
        ),
    ],
)
def test_the_usual_idioms_are_understood(body, layout, facts):
    reading = cpp(N + body)
    assert drawn(*reading.layouts) == f"n / {layout}".strip(" /")
    assert said(reading) == f"n>=1; n<=9; {facts}".strip("; ")


@pytest.mark.parametrize(
    "body",
    [
        "if (n > 2) ensure(n % 2 == 0);",
        'if (validator.group() == "small") { ensure(n <= 3); }',
        "int most = 5; if (argc > 1) most = atoi(argv[1]); ensure(n <= most);",
        "int most = 5; adjust(most); ensure(n <= most);",
        "int most = 5; int &same = most; same = 7; ensure(n <= most);",
        "int most = 5; raise(most); ensure(n <= most);",
        "widen(); ensure(n <= bound);",
        "int most = 5;" + EACH + "most++; ensure(n <= most - 1000 * unknown);",
        "{ int n = 3; ensure(n <= 3); }",
        "if (n == 9) return 0; ensure(n < 9);",
        "if (n == 9) exit(42); ensure(n < 9);",
        "for (int i = 1; i < n; i++) ensure(n > 1);",
        "n > 5 && (ensure(n > 6), true);",
        "try { ensure(n < 5); } catch (...) {}",
        "switch (n) { case 1: break; default: ensure(n > 4); }",
        "ensure((n - 5) / 2 == 0); ensure((n - 5) % 3 == -1);",
        "\n#ifdef SMALL\nensure(n < 5);\n#endif\nensure(n < MOST);",
        "FOR(i, 1, n) { ensure(n > 1); }",
        "FOR(i, 1, n) ensure(n > 1);",
        "leaves_early(n);",
    ],
)
def test_what_may_not_hold_for_every_input_is_left_out(body):
    head = """
        #ifndef MOST
        #define MOST 5
        #endif
        int bound = 5;
        void widen() { if (rand()) bound = 9; }
        void raise(int &value) { value = 9; }
        void leaves_early(int n) { if (n > 5) return; ensure(n <= 5); }
    """
    assert said(cpp(N + body, head)) == "n>=1; n<=9"


@pytest.mark.parametrize(
    "loop",
    [
        EACH + "{" + X + "if (x == 1) continue; ensure(x > 1); }",
        EACH + "{" + X + "set<int> seen; ensure(seen.insert(x).second); }",
        "int s = 0;" + EACH + "{" + X + "s += x; if (x == 2) s = 0; ensure(s <= 20); }",
        "int last = 0;" + EACH + "{" + X + "ensure(last < x); if (x < 5) last = x; }",
        "set<int> seen;" + EACH + "{" + X + "ensure(!seen.count(x)); if (x > 1) seen.insert(x); }",
        "int y = 0;" + EACH + "{" + X + "y = x; } ensure(y == 1);",
    ],
)
def test_a_loop_promises_nothing_that_holds_only_of_some_rows(loop):
    assert not [fact for fact in cpp(N + loop).facts if isinstance(fact, Rule | Total)]


@pytest.mark.parametrize(
    "reads", ["if (n > 1) inf.readInt(1, 2);", "inf.readInt(); inf.readInt();", "cin >> n;"]
)
def test_there_is_no_layout_unless_all_is_read_plainly(reads):
    reading = cpp(N + reads)
    assert (reading.layouts, said(reading)) == ((), "n>=1; n<=9")


@pytest.mark.parametrize(
    ("text", "layout", "facts"),
    [
        (
            'INT(1,9,n) NEWLINE REP(n) REP(n) REGEX("[.#]") END NEWLINE END',
            "n / [n](v1)",
            "len(v1)>=n; len(v1)<=n",
        ),
        ("INT(1,9,n) REP(n) SPACE INT(0,1,b) END NEWLINE", "n b[n]", "b>=0; b<=1"),
        ("INT(1,9,n) NEWLINE REP(n, NEWLINE) INT(0,1,b) END NEWLINE", "n / [n](b)", "b>=0; b<=1"),
        ("INT(1,9,n) NEWLINE IF(n > 2) ASSERT(n % 2 == 0) SET(n = 1) END ASSERT(n < 2)", "n", ""),
        (
            "INT(1,9,n) NEWLINE SET(c = 0) WHILE(!ISEOF) INT(0,1,b) NEWLINE SET(c = c + 1) END "
            "ASSERT(c <= 40)",
            *("n / [until EOF](b)", "b>=0; b<=1; len(rows(b)) <= 40"),
        ),
    ],
)
def test_the_loops_of_a_script_give_lists(text, layout, facts):
    assert (drawn(*ctd(text).layouts), said(ctd(text))) == (layout, f"n>=1; n<=9; {facts}".strip("; "))


def test_a_pattern_is_read_in_its_own_dialect():
    assert forms(cpp('inf.readToken("[0-9]{1,3}.[0-9]", "x");')) == {"x": Pattern(r"[0-9]{1,3}\.[0-9]")}
    assert ctd('REGEX("[0-9]{1,3}.[0-9]", x)') is None  # Here the point is any character.


def test_any_text_gives_a_reading_or_none():
    doubling = "".join(f"#define A{n + 1} A{n} + A{n}\n" for n in range(40))
    calls = "".join(f"void f{n + 1}() {{ f{n}(); f{n}(); }}\n" for n in range(12))
    assert cpp("int x = A40;", doubling) is None
    assert cpp("f12();", f"void f0() {{ {N} }}\n{calls}") is None
    assert ctd("INT(1, " + "(" * 5000) is None and ctd("REP(2) " * 5000) is None
    assert (
        said(ctd("INT(1, 9^9^9^9^9^9, n) SET(a = n) " + "SET(a = a * a) " * 99 + "ASSERT(a > 1)")) == "n>=1"
    )
    assert read_validator("validate.py", "n = int(input())") is None
    rng, whole = Random(0), f"{CASES}\nint main() {{ {EACH_CASE} }}"
    for name, text in [("a.ctd", GRAPH), ("a.cpp", whole)] * 30:
        start, other = rng.randrange(len(text)), rng.randrange(len(text))
        reading = read_validator(
            name, text[:start] + text[other : other + 9] + text[start + rng.randrange(9) :]
        )
        assert reading is None or reading.facts
