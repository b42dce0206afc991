"""What is read from statements and from typed constraints."""

from random import Random

import pytest

from ojharness.errors import UsageError
from tests.inference.statements import Read, in_prose, with_block
from tests.problems.formats.statement_pages import PAGES

ARRAY = "N K\nA_1 A_2 ... A_N"
BOUNDS = (r"$1 \le N \le 100$", r"$1 \le K \le 50$", r"$1 \le A_i \le 1000$")
SAMPLE = "3 2\n1 2 3\n"
LIST = (
    r"The first line has an integer $n$ ($1 \le n \le 100$). "
    r"The second line has $n$ integers $a_1, \ldots, a_n$ ($0 \le a_i \le 1000$). "
)


@pytest.mark.parametrize("name", PAGES)
def test_every_form_gives_the_same_contract(name):
    read = Read(PAGES[name], name=name)
    assert read.brief == "n k; a[n]; n: 1..2e5; k: 1..n; a: -1e9..1e9"
    assert (read.unread, read.guessed) == ([], [])


@pytest.mark.parametrize(
    ("constraint", "illegal"),
    [
        (r"$K \le N$", "1 2\n1\n"),
        ("$K < N$", "2 2\n1 2\n"),
        (r"$K \le \min(N, 9)$", "1 2\n1\n"),
        (r"$K \le \frac{N(N-1)}{2}$", "3 4\n1 2 3\n"),
        (r"$N \times K \le 60$", "3 21\n1 2 3\n"),
        (r"$K \in \{2, 7\}$", "1 3\n1\n"),
        ("$K$ is either $2$ or $7$.", "1 3\n1\n"),
        ("If $N = 1$, then $K = 1$.", "1 2\n1\n"),
        ("$A_1 = 1$", "2 2\n2 1\n"),
        ("All $A_i$ are distinct.", "3 2\n1 2 1\n"),
        (r"$A_i \neq A_j$ if $i \neq j$", "3 2\n1 2 1\n"),
        (r"$A_1 < A_2 < \ldots < A_N$", "2 2\n1 1\n"),
        (r"$A_i \le A_{i+1}$", "2 2\n2 1\n"),
        (r"$A$ is a permutation of $1, 2, \ldots, N$.", "2 2\n1 3\n"),
        ("$N$ is odd.", "2 2\n1 2\n"),
        ("$N$ or $K$ is even.", "1 3\n1\n"),
        ("At least one of $N$ and $K$ is odd.", "2 2\n1 2\n"),
        ("$K$ is a prime.", "1 4\n1\n"),
        ("$K$ is a power of $2$.", "1 6\n1\n"),
        (r"$\gcd(N, K) = 1$", "2 2\n1 2\n"),
        ("$N$ and $K$ are coprime.", "2 2\n1 2\n"),
        ("The sum of $A_i$ does not exceed $1500$.", "2 2\n900 900\n"),
        (r"$A_1 + A_2 + \ldots + A_N \le 1500$", "2 2\n900 900\n"),
        ("$N$ は奇数", "2 2\n1 2\n"),
        ("$A_i$ は相異なる", "3 2\n1 2 1\n"),
        ("$A_i$ 互不相同", "3 2\n1 2 1\n"),
        ("保证 $K$ 是质数", "1 4\n1\n"),
    ],
)
def test_a_constraint_is_kept(constraint, illegal):
    read = Read(with_block(ARRAY, *BOUNDS, constraint), SAMPLE)
    assert Read(with_block(ARRAY, *BOUNDS), SAMPLE).accepts(illegal)
    assert (read.unread, read.accepts(SAMPLE), read.accepts(illegal)) == ([], True, False)
    assert all(map(read.accepts, read.draws(3)))


@pytest.mark.parametrize(
    "constraint",
    [
        "The answer exists.",
        "Some $A_i$ is even.",
        "$N$ is not a prime.",
        "$N$ is odd or $K$ is even.",
        "$K = 2$ or $N$ is odd.",
    ],
)
def test_a_constraint_that_is_not_understood_is_quoted_and_changes_nothing(constraint):
    read = Read(with_block(ARRAY, *BOUNDS, constraint), SAMPLE)
    assert read.unread == [constraint.replace("$", "")]
    assert read.brief == "N K; A[N]; N: 1..100; K: 1..50; A: 1..1000"


@pytest.mark.parametrize(
    ("block", "constraints", "sample", "brief"),
    [
        (
            "N\nu_1 v_1\n:\nu_{N-1} v_{N-1}",
            [r"$2 \le N \le 10^5$", r"$1 \le u_i, v_i \le N$", "The given graph is a tree."],
            "3\n1 2\n2 3\n",
            "N; edges[N-1]: u v; N: 2..1e5; u v: 1..N; tree(edges, N)",
        ),
        (
            "N M\nu_1 v_1\n:\nu_M v_M",
            [
                r"$2 \le N \le 9$",
                r"$N-1 \le M \le 20$",
                r"$1 \le u_i, v_i \le N$",
                "It is simple and connected.",
            ],
            "3 2\n1 2\n2 3\n",
            "N M; edges[M]: u v; N: 2..9; M: N-1..20; u v: 1..N; simple(edges); connected(edges, N)",
        ),
        (
            "H W\nS_1\n:\nS_H",
            [
                r"$2 \le H, W \le 50$",
                "$S_i$ is a string of length $W$ consisting of `.`, `#` and `S`.",
                "There is exactly one `S`.",
            ],
            "2 3\n.#S\n.#.\n",
            'H W; grid[H]: S; H W: 2..50; S: {chars: ".#S", length: W}; count(grid, "S") == 1',
        ),
        (
            "S",
            [r"$1 \le |S| \le 20$", "$S$ consists of `0` and `1`."],
            "101\n",
            'S; S: {chars: "01", length: 1..20}',
        ),
        (
            "N M\nA_{1,1} ... A_{1,M}\n:\nA_{N,1} ... A_{N,M}",
            [r"$1 \le N, M \le 30$", r"$|A_{i,j}| \le 10^{18}$"],
            "2 2\n1 2\n3 4\n",
            "N M; grid[N]: A[M]; N M: 1..30; A: -1e18..1e18",
        ),
        (
            "N Q\nL_1 R_1\n:\nL_Q R_Q",
            [r"$2 \le N, Q \le 2^{17}$", r"$1 \le L_i < R_i \le N$"],
            "4 2\n1 2\n3 4\n",
            "N Q; rows[Q]: L R; N Q: 2..131072; L: 1..N-1; R: L+1..N",
        ),
    ],
)
def test_a_format_block_gives_the_layout(block, constraints, sample, brief):
    read = Read(with_block(block, *constraints), sample)
    assert (read.brief, read.unread) == (brief, [])


@pytest.mark.parametrize(
    ("text", "sample", "brief"),
    [
        (
            r"The first line has $t$ ($1 \le t \le 10^4$), the number of test cases. The first line of each "
            r"test case has an integer $n$ ($1 \le n \le 10^5$). The second line has $n$ integers $a_i$ "
            r"($0 \le a_i < 2^{30}$). The sum of $n$ over all test cases does not exceed $2 \cdot 10^5$.",
            "2\n2\n1 2\n1\n5\n",
            "cases: {count: 1..1e4, total: {n: 2e5}}; n; a[n]; n: 1..1e5; a: 0..1073741823",
        ),
        (
            r"An integer $n$ ($1 < N \le 1000$). Then $n$ lines with a bit $b$ ($0 \le b \le 1$).",
            "2\n0\n1\n",
            "n; a[n]: b; n: 2..1000; b: 0..1",
        ),
        (
            r"The only line has a string $s$ of length $n$ ($1 \le n \le 80$) of lowercase letters.",
            "ab\n",
            "s; s: {chars: a-z, length: 1..80}",
        ),
        (
            r"The first line has $n$ and $q$ ($1 \le n, q \le 9$). Then come $q$ queries $l_i$, $r_i$, "
            r"one per line ($1 \le l_i \le r_i \le n$).",
            "2 2\n1 2\n2 2\n",
            "n q; edges[q]: l r; n q: 1..9; l: 1..n; r: l..n",
        ),
        (
            "The only line has a non-empty string $s$ of at most 50 uppercase Latin letters.",
            "AB\n",
            "s; s: {chars: A-Z, length: 1..50}",
        ),
        (
            r"The first line has two integers $n$ and $m$ ($1 \le n, m \le 9$). Each of the next $m$ lines "
            "has two integers $x$ and $y$ between $1$ and $n$.",
            "3 2\n1 2\n2 2\n",
            "n m; edges[m]: x y; n m: 1..9; x y: 1..n",
        ),
        (
            r"A real number $r$ ($0 < r \le 100$), with at most 3 digits after the decimal point.",
            "1.5\n",
            "r; r: {decimal: 0.001..100, places: 0..3}",
        ),
        (
            r"The only line has two coprime integers $a$ and $b$ ($1 \le a, b \le 10.000$).",
            "3 4\n",
            "a b; a b: 1..1e4; gcd(a, b) == 1",
        ),
    ],
)
def test_a_description_in_words_gives_the_layout(text, sample, brief):
    read = Read(in_prose(text), sample)
    assert (read.brief, read.unread) == (brief, [])


@pytest.mark.parametrize(
    ("text", "illegal"),
    [
        (in_prose(LIST + "The list has no duplicates."), "3\n1 2 1\n"),
        (in_prose(LIST + "Each number is larger than the previous one."), "2\n1 1\n"),
        (in_prose(LIST + "The numbers are given from smallest to largest."), "2\n2 1\n"),
        (in_prose(LIST + "Adjacent elements differ."), "2\n1 1\n"),
        (in_prose(LIST) + "## Note\nIt is guaranteed that all $a_i$ are distinct.\n", "3\n1 2 1\n"),
        (in_prose(LIST, story="You are given $n$ distinct integers $a_i$."), "2\n1 1\n"),
    ],
)
def test_a_promise_is_read_outside_a_list_of_constraints(text, illegal):
    read = Read(text, "3\n1 2 3\n")
    assert (read.unread, read.accepts("3\n1 2 3\n"), read.accepts(illegal)) == ([], True, False)


@pytest.mark.parametrize(
    "promise",
    [
        "The first element is always 1.",
        "Each value appears at most twice.",
        "It is guaranteed that a solution exists.",
        "If n = 2, then a_1 is even.",
    ],
)
def test_a_promise_in_a_description_is_never_dropped_in_silence(promise):
    assert Read(in_prose(LIST + promise), "3\n1 2 3\n").unread == [promise]


def test_what_only_allows_or_explains_is_not_quoted():
    text = in_prose(LIST + "Some numbers may be equal. The $i$-th of them is the height of a tower.")
    read = Read(text + "## Note\nIn the first example, it is guaranteed that $a_i = 1$.\n", "3\n1 2 3\n")
    assert (read.brief, read.unread) == ("n; a[n]; n: 1..100; a: 0..1000", [])


@pytest.mark.parametrize("between", ["。\n\n", "；", "，"])
def test_only_what_holds_for_all_tests_is_read(between):
    shares = [
        r"对于 $30\%$ 的数据，$n \le 10$",
        r"对于 $100\%$ 的数据，$1 \le n \le 10^5$，$0 \le a_i \le 10^9$。",
    ]
    text = "## 输入格式\n第一行一个整数 $n$。第二行 $n$ 个整数 $a_i$。\n\n## 说明/提示\n" + between.join(
        shares
    )
    assert Read(text, "2\n1 2\n").brief == "n; a[n]; n: 1..1e5; a: 0..1e9"


def test_a_japanese_statement():
    text = "## 制約\n- $1 \\leq N \\leq 100$\n- $S$ は英小文字からなる長さ $N$ の文字列\n\n"
    text += "## 入力\n```\nN\nS\n```\n"
    assert Read(text, "2\nab\n").brief == "N; S; N: 1..100; S: {chars: a-z, length: N}"


def test_a_sample_vetoes_what_it_breaks_and_no_more():
    read = Read(with_block(ARRAY, *BOUNDS), "3 2\n1 2 3000\n")
    assert read.brief == "N K; A[N]; N: 1..100; K: 1..50; A: 1..5000"
    assert (read.unread, read.guessed) == (["1 ≤ A_i ≤ 1000"], ["the upper bound of A"])
    assert "1.in breaks it" in read.notes[0]


def test_a_statement_of_another_problem_is_doubted():
    read = Read(in_prose(r"One integer $n$ ($1 \le n \le 9$)."), "3 7\n5 1 8\n", "2 4\n6 9\n")
    assert "have no name in s.md" in read.notes[-1] and read.guessed


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("1<=k<=n<=2e5, 1<=a_i<=1e9", "n: 1..2e5; k: 1..n; a: 1..1e9"),
        ("n<=1e5, k<=n, a_i<=1e9", "n: 1..1e5; k: 1..n; a: 1..1e9"),
        ("1<=n<=100, 1<=k<=n, |a_i|<=1000", "n: 1..100; k: 1..n; a: -1000..1000"),
        ("1<=n<=100,1<=k<=n,a_i<=1000", "n: 1..100; k: 1..n; a: 1..1000"),
        ("n: 1..100, k: 1..n, a: 0..9", "n: 1..100; k: 1..n; a: 0..9"),
        ("n in [1, 1_000] && k in [1,n] && a_i in [0,9]", "n: 1..1000; k: 1..n; a: 0..9"),
        ("1 ≤ k ≤ n ≤ 10^5; 0 <= a[i] <= 9; a distinct", "n: 1..1e5; k: 1..n; a: 0..9; distinct(a)"),
        ("1<=n, k<=100000, 1<=a_i<=n, permutation(a)", "n k: 1..1e5; a: 1..n; permutation(a)"),
    ],
)
def test_typed_constraints(typed, values):
    read = Read("", "3 2\n1 3 2\n", "4 1\n4 1 2 3\n", constraints=typed)
    assert (read.brief, read.unread) == (f"n k; a[n]; {values}", [])


def test_a_typed_power_that_lost_its_exponent_is_noted():
    read = Read("", "3\n1 2 3\n", constraints="1 ≤ n ≤ 105")
    assert "--constraints has 105; if you meant a power, write 10^5" in read.notes


def test_typed_constraints_give_totals_and_graphs():
    read = Read("", "2\n3 2\n1 5 2\n1 1\n4\n", constraints="1<=k<=n<=2e5, 1<=a_i<=1e9, sum n<=2e5")
    assert read.brief.endswith("total: {n: 2e5}}; n k; a[n]; n: 1..2e5; k: 1..n; a: 1..1e9")
    read = Read("", "3\n1 2\n2 3\n", constraints="2<=n<=1e5, 1<=u,v<=n, tree")
    assert read.brief == "n; edges[n-1]: u v; n: 2..1e5; u v: 1..n; tree(edges, n)"


def test_a_pasted_power_that_lost_its_exponent_gets_a_note():
    assert "write 10^5" in Read("", SAMPLE, constraints="1≤k≤n≤105").notes[-1]


@pytest.mark.parametrize("most", [10, 1000])
def test_typed_constraints_win_over_the_statement(most):
    assert f"N: 1..{most};" in Read(with_block(ARRAY, *BOUNDS), SAMPLE, constraints=f"N<={most}").brief


def test_a_validators_source_gives_names_and_bounds():
    script = "INT(1, 500, size) NEWLINE REP(size, SPACE) INT(-7, 7, x) END NEWLINE EOF"
    read = Read("", "3\n1 2 3\n", validator=("input.ctd", script))
    assert read.brief == "size; x[size]; size: 1..500; x: -7..7"
    assert "# validator: INT(1, 500, size)" in read.spec


def test_scrambled_text_gives_a_contract_that_accepts_the_sample_or_a_message():
    rng = Random(1)
    words = " ".join(
        [LIST, *BOUNDS, r"sum of | ^ _ { } ( ) , \frac distinct tree or if 10^{999} 0 -1 / ..."]
    ).split()
    for _ in range(30):
        text = " ".join(rng.choices(words, k=rng.randint(3, 40)))
        try:
            read = Read(with_block(ARRAY, text), SAMPLE, constraints=text)
        except UsageError as error:
            assert str(error).startswith("s.md: ")
        else:
            assert read.accepts(SAMPLE), text
