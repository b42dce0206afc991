"""One small problem, in every form in which people hold a statement.

Its contract: 1 <= k <= n <= 2e5, and n values from -1e9 to 1e9. It has 3 s and 512 MiB.
"""

import json
import quopri
import re

SAMPLES = (("3 2\n1 5 2\n", "7\n"), ("1 1\n-4\n", "-4\n"))
RIGHT = "n, k = map(int, input().split())\nprint(sum(sorted(map(int, input().split()))[-k:]))\n"

# In these, a formula is between dollar signs.
STORY = "Mia has $n$ cards, and card $i$ shows $a_i$. She keeps $k$ of them."
FIRST_LINE = r"The first line contains two integers $n$ and $k$ ($1 \le k \le n \le 2 \cdot 10^5$)."
SECOND_LINE = r"The second line contains $n$ integers $a_1, a_2, \ldots, a_n$ ($-10^9 \le a_i \le 10^9$)."
BOUNDS = (r"$1 \le k \le n \le 2 \cdot 10^5$", r"$-10^9 \le a_i \le 10^9$")
FORMAT = "$n$ $k$\n$a_1$ $a_2$ $\\ldots$ $a_n$\n"
OUTPUT = "Print one integer: the largest sum that she can keep."
NOTE = "She keeps the second and the third card."

_SYMBOLS = {r"\le": "≤", r"\cdot": "⋅", r"\ldots": "…", "-": "−", " ": ""}


def _formulas(text, draw):
    return re.sub(r"\$([^$]+)\$", lambda formula: draw(formula[1]), text)


def _drawn(tex, below="{}", above="{}"):
    """As a formula looks, with its subscripts and exponents set in those ways."""
    for command, symbol in _SYMBOLS.items():
        tex = tex.replace(command, symbol)
    return re.sub(r"([_^])(.)", lambda script: (below if script[1] == "_" else above).format(script[2]), tex)


def _in_tags(tex):
    return _drawn(tex, "<sub>{}</sub>", "<sup>{}</sup>")


def _mathml(tex):
    def atom(match):
        base = f"<mn>{match[1]}</mn>" if match[1].isdigit() else f"<mi>{match[1]}</mi>"
        tag = {"_": "msub", "^": "msup", None: ""}[match[2]]
        return f"<{tag}>{base}<mi>{match[3]}</mi></{tag}>" if tag else base

    return re.sub(r"(\d+|.)(?:([_^])(.))?", atom, _drawn(tex, "_{}", "^{}"))


def _by_katex(tex):
    source = f'<annotation encoding="application/x-tex">{tex}</annotation>'
    hidden = (
        f'<span class="katex-mathml"><math><semantics><mrow>{_mathml(tex)}</mrow>{source}</semantics></math>'
    )
    return f'<span class="katex">{hidden}</span><span class="katex-html">{_drawn(tex)}</span></span>'


def _by_mathjax(tex):
    hidden = f'<span class="MJX_Assistive_MathML"><math>{_mathml(tex)}</math></span>'
    drawn = f'<span class="MathJax"><nobr>{_drawn(tex)}</nobr>{hidden}</span>'
    return f'<span class="MathJax_Preview"></span>{drawn}<script type="math/tex">{tex}</script>'


def _by_mathjax_3(tex):
    hidden = f"<mjx-assistive-mml><math>{_mathml(tex)}</math></mjx-assistive-mml>"
    return f'<mjx-container class="MathJax"><mjx-math><mjx-c></mjx-c></mjx-math>{hidden}</mjx-container>'


def _page(body):
    return f"""<!DOCTYPE html><html><head><meta charset="utf-8"><title>A judge</title>
<script>var help = "<h3>Input</h3> 1 <= n <= 7";</script></head>
<body><nav><a href="/login">Sign in</a></nav><div id="menu"><ul><li>Top 10</li></ul></div>
{body}<footer>Server time: 12:00</footer></body></html>"""


def _atcoder(draw):
    def part(heading, inside):
        return f'<div class="part"><section><h3>{heading}</h3>{inside}</section></div>'

    copy = '<span class="btn btn-copy">Copy</span>'
    bounds = "".join(f"<li>{bound}</li>" for bound in (*BOUNDS, "All input values are integers."))
    english = part("Problem Statement", f"<p>{STORY}</p>") + part("Constraints", f"<ul>{bounds}</ul>")
    english += part("Input", f"<p>The input is given in the following format:</p><pre>{FORMAT}</pre>")
    english += part("Output", f"<p>{OUTPUT}</p>")
    for number, (given, answer) in enumerate(SAMPLES, 1):
        note = f"<p>{NOTE}</p>" * (number == 1)
        english += part(
            f"Sample Input {number} {copy}", f'<div class="div-btn-copy">{copy}</div><pre>{given}</pre>'
        )
        english += part(f"Sample Output {number} {copy}", f"<pre>{answer}</pre>{note}")
    japanese = part("制約", "<ul><li>入力は全て整数</li></ul>") + part("入力例 1", "<pre>9 9\n</pre>")
    return _page(f"""<span class="h2">C - Best Cards <a>Editorial</a></span><hr>
<p>Time Limit: 3 sec / Memory Limit: 512 MiB</p><div id="task-statement"><span class="lang">
<span class="lang-ja">{japanese}</span>
<span class="lang-en">{_formulas(english, draw)}</span></span></div>""")


def _codeforces(draw, line):
    def header(name, label, value):
        return f'<div class="{name}"><div class="property-title">{label}</div>{value}</div>'

    def half(name, text):
        lines = "".join(map(line.format, text.splitlines()))
        copy = '<div class="input-output-copier">Copy</div>'
        return f'<div class="{name}"><div class="title">{name.title()}{copy}</div><pre>{lines}</pre></div>'

    samples = "".join(half("input", given) + half("output", answer) for given, answer in SAMPLES)
    statement = f"""<div class="problem-statement"><div class="header"><div class="title">C. Best Cards</div>
{header("time-limit", "time limit per test", "3 seconds")}
{header("memory-limit", "memory limit per test", "512 megabytes")}
{header("input-file", "input", "standard input")}{header("output-file", "output", "standard output")}</div>
<div><p>{STORY}</p></div><div class="input-specification"><div class="section-title">Input</div>
<p>{FIRST_LINE}</p><p>{SECOND_LINE}</p></div>
<div class="output-specification"><div class="section-title">Output</div><p>{OUTPUT}</p></div>
<div class="sample-tests"><div class="section-title">Examples</div><div class="sample-test">{samples}</div>
</div><div class="note"><div class="section-title">Note</div><p>{NOTE}</p></div></div>"""
    return _page(_formulas(statement, draw))


def _kattis():
    tables = "".join(
        f'<table class="sample"><tr><th>Sample Input {number}</th><th>Sample Output {number}</th></tr>'
        f"<tr><td><pre>\n{given}</pre></td><td><pre>\n{answer}</pre></td></tr></table>"
        for number, (given, answer) in enumerate(SAMPLES, 1)
    )
    body = f"<p>{STORY}</p><h2>Input</h2><p>{FIRST_LINE}\n{SECOND_LINE}</p><h2>Output</h2><p>{OUTPUT}</p>"
    body = _formulas(body, '<span class="tex2jax_process">${}$</span>'.format)
    return _page(f"""<h1 class="book-page-heading">Best Cards</h1>
<div class="problembody">{body}{tables}</div>
<div class="metadata-grid"><div><span>CPU Time limit</span><span>3 seconds</span></div>
<div><span>Memory limit</span><span>512 MB</span></div></div>""")


def _cses():
    examples = "".join(
        f"<h1>Example</h1><p>Input:</p><pre>{given}</pre><p>Output:</p><pre>{answer}</pre>"
        for given, answer in SAMPLES
    )
    body = f"""<p>{STORY}</p><h1 id="input">Input</h1><p>The first line has two integers $n$ and $k$.</p>
<p>The second line has $n$ integers $a_1,a_2,\\ldots,a_n$.</p><h1 id="output">Output</h1><p>{OUTPUT}</p>
<h1 id="constraints">Constraints</h1><ul><li>{BOUNDS[0]}</li><li>{BOUNDS[1]}</li></ul>{examples}"""
    body = _formulas(body, '<span class="math math-inline">{}</span>'.format)
    return _page(f"""<div class="title-block"><h1>Best Cards</h1></div><div class="content">
<ul class="task-constraints"><li><b>Time limit:</b> 3.00 s</li><li><b>Memory limit:</b> 512 MB</li></ul>
<div class="md">{body}</div></div>""")


def _luogu():
    content = {
        "description": "米娅有 $n$ 张卡片，她留下其中 $k$ 张。",
        "formatI": "第一行两个整数 $n,k$。\n\n第二行 $n$ 个整数 $a_1,a_2,\\ldots,a_n$。",
        "formatO": "一个整数，表示最大的和。",
        "hint": f"对于 $30\\%$ 的数据，$n \\le 20$。\n\n对于 $100\\%$ 的数据，{BOUNDS[0]}，{BOUNDS[1]}。",
    }
    limits = {"time": [1000, 3000], "memory": [524288, 524288]}
    problem = {"pid": "P1", "title": "Best Cards", "content": content, "samples": SAMPLES, "limits": limits}
    context = json.dumps({"data": {"problem": problem}})
    return _page(
        f'<script id="lentille-context" type="application/json">{context}</script><div id="app"></div>'
    )


def _poj():
    def part(heading, text):
        return f'<p class="pst">{heading}</p><div class="ptx">{text}</div>'

    body = (
        part("Description", STORY) + part("Input", f"{FIRST_LINE}<br>{SECOND_LINE}") + part("Output", OUTPUT)
    )
    for given, answer in SAMPLES:
        body += f'<p class="pst">Sample Input</p><pre class="sio">{given}</pre>'
        body += f'<p class="pst">Sample Output</p><pre class="sio">{answer}</pre>'
    body = _formulas(body, lambda tex: _in_tags(tex).replace("≤", " &lt;= "))
    return _page(f"""<table><tr><td><div class="ptt">Best Cards</div><div class="plm"><table><tr>
<td><b>Time Limit:</b> 3000MS</td><td></td><td><b>Memory Limit:</b> 524288K</td></tr></table></div>
{body}{part("Source", "A contest of 2004")}</td></tr></table>""")


def _web_archive(page):
    encoded = quopri.encodestring(page.encode()).decode()
    return f"""From: <Saved by a browser>
MIME-Version: 1.0
Content-Type: multipart/related;
\ttype="text/html";
\tboundary="----part"

------part
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable

{encoded}
------part--
""".replace("\n", "\r\n")


def _markdown():
    fences = "".join(
        f"### Sample Input {number}\n\n```\n{given}```\n\n### Sample Output {number}\n\n```\n{answer}```\n\n"
        for number, (given, answer) in enumerate(SAMPLES, 1)
    )
    return (
        f"# Best Cards\n\n**Time limit:** 3 s\n**Memory limit:** 512 MB\n\n{STORY}\n\n"
        f"## Input\n\n{FIRST_LINE}\n{SECOND_LINE}\n\n## Output\n\n{OUTPUT}\n\n{fences}"
    )


def _hydro():
    given, asked = f"<p>{FIRST_LINE}</p><p>{SECOND_LINE}</p>", f"<p>{OUTPUT}</p>"
    fences = "".join(
        f"```{name}{number}\n{sample[side]}```\n\n"
        for side, name in enumerate(("input", "output"))
        for number, sample in enumerate(SAMPLES, 1)
    )
    return (
        f"# Best Cards\n\nTime limit: 3 s, memory limit: 512 MB\n\n## Description\n\n"
        f"<div><p>{STORY}</p></div>"
        f'<div class="input-specification">{given}</div><div class="output-specification">{asked}</div>\n\n'
        f"## Input\n\n{given}\n\n## Output\n\n{asked}\n\n{fences}## Note\n\n<p>{NOTE}</p>\n"
    )


def _latex():
    examples = "".join(f"\\exmp{{\n{given}}}{{\n{answer}}}%\n" for given, answer in SAMPLES)
    first_line = FIRST_LINE.replace(r"2 \cdot 10^5", r"\maxn")
    return rf"""\newcommand{{\maxn}}{{2 \cdot 10^5}}
\begin{{problem}}{{Best Cards}}{{standard input}}{{standard output}}{{3 seconds}}{{512 megabytes}}
{STORY}

\InputFile
{first_line}

{SECOND_LINE}

\OutputFile
{OUTPUT}

\Examples
\begin{{example}}
{examples}\end{{example}}
\end{{problem}}
"""


def _copy_of_codeforces(draw):
    samples = "".join(f"inputCopy\n{given}outputCopy\n{answer}" for given, answer in SAMPLES)
    text = (
        "C. Best Cards\ntime limit per test3 seconds\nmemory limit per test512 megabytes\n"
        f"inputstandard input\noutputstandard output\n{STORY}\n\nInput\n{FIRST_LINE}\n\n{SECOND_LINE}\n\n"
        f"Output\n{OUTPUT}\n\nExamples\n{samples}Note\n{NOTE}\n"
    )
    return _formulas(text, draw)


def _copy_of_atcoder(draw):
    samples = "".join(
        f"Sample Input {number}\nCopy\n{given}Sample Output {number}\nCopy\n{answer}{NOTE}\n\n"
        for number, (given, answer) in enumerate(SAMPLES, 1)
    )
    text = (
        f"C - Best Cards Editorial\nTime Limit: 3 sec / Memory Limit: 512 MiB\n\n"
        f"Problem Statement\n{STORY}\n\n"
        f"Constraints\n{BOUNDS[0]}\n{BOUNDS[1]}\nAll input values are integers.\n"
        f"Input\nThe input is given in the following format:\n\n{FORMAT}Output\n{OUTPUT}\n\n{samples}"
    )
    return _formulas(text, draw)


def _copied_from_katex(tex):
    return _drawn(tex, " \n{}\n\u200b\n ", " \n{}\n ")


def _copied_with_mathml(tex):
    symbols = re.findall(r">([^<>]+)<", _mathml(tex))
    italic = [chr(ord("𝑎") + ord(one) - ord("a")) if one.isalpha() else one for one in symbols]
    return "\n".join(["", *italic, _copied_from_katex(tex)])


def _copy_of_a_pdf():
    tables = "".join(
        f"Sample Input {number}         Sample Output {number}\n"
        + given.replace("\n", f"{answer:>{22 - given.index(chr(10)) + len(answer)}}", 1)
        + "\n"
        for number, (given, answer) in enumerate(SAMPLES, 1)
    )
    wrapped = f"{FIRST_LINE} {SECOND_LINE}".replace(" The second line ", " The second\nline ")
    text = f"Best Cards\nTime limit: 3 seconds\nMemory limit: 512 MB\n{STORY}\n"
    text += f"Input\n{wrapped}\nOutput\n{OUTPUT}\n"
    return _formulas(text, lambda tex: _drawn(tex).replace("≤", " ≤ ")) + tables


def pdf(rows):
    """A page whose rows are lists of (x, text), or None for a rule. ^ raises a character and _ lowers it."""
    commands = []
    for number, row in enumerate(rows):
        if row is None:
            commands.append(f"72 {703 - 15 * number} 470 0.4 re f")
            continue
        for x, text in row:
            commands.append(f"BT {x} {700 - 15 * number} Td")
            for mark, run in re.findall(r"([_^]?)((?<=[_^]).|[^_^]+)", text):
                size, rise = {"": (11, 0), "^": (7, 4), "_": (7, -2)}[mark]
                commands.append(f"/F {size} Tf {rise} Ts <{run.encode('cp1252').hex()}> Tj")
            commands.append("ET")
    stream = "\n".join(commands)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def _printed():
    lines = ["Best Cards", "Time limit: 3 s", "Memory limit: 512 MB", STORY, "Input", FIRST_LINE, SECOND_LINE]
    in_font = str.maketrans({"≤": " <= ", "⋅": " · ", "−": "-"})
    drawn = (_formulas(line, lambda tex: _drawn(tex, "_{}", "^{}").translate(in_font)) for line in lines)
    rows = [[(72, line)] for line in (*drawn, "Output", OUTPUT)]
    for number, (given, answer) in enumerate(SAMPLES, 1):
        first, second = given.splitlines()
        rows += [[(72, f"Sample Input {number}"), (320, f"Sample Output {number}")]]
        rows += [[(75, first), (323, answer.strip())], [(75, second)], []]
    return pdf([*rows, *[[]] * 25, [(300, "1")]])


_LINE_IN_A_DIV = '<div class="test-example-line">{}</div>'
_TEXTS = {
    "atcoder.html": _atcoder("<var>{}</var>".format),
    "atcoder-complete.html": _atcoder(lambda tex: f"<var><span>{_by_katex(tex)}</span></var>"),
    "codeforces.html": _codeforces("$$${}$$$".format, _LINE_IN_A_DIV),
    "codeforces-complete.html": _codeforces(_by_mathjax, _LINE_IN_A_DIV),
    "codeforces-old.html": _codeforces(
        lambda tex: f'<span class="tex-span">{_in_tags(tex)}</span>',
        "{}<br />",
    ),
    "codeforces.mhtml": _web_archive(_codeforces(_by_mathjax_3, _LINE_IN_A_DIV)),
    "kattis.html": _kattis(),
    "cses.html": _cses(),
    "luogu.html": _luogu(),
    "poj.html": _poj(),
    "plain.md": _markdown(),
    "hydro.md": _hydro(),
    "polygon.tex": _latex(),
    "typed.txt": _copy_of_codeforces("${}$".format),
    "flattened.txt": _copy_of_codeforces(_drawn),
    "mathjax.txt": _copy_of_codeforces(lambda tex: _drawn(tex) + "\n"),
    "doubled.txt": _copy_of_codeforces(lambda tex: _drawn(tex) * 2),
    "with-tex.txt": _copy_of_codeforces(lambda tex: _drawn(tex) + tex),
    "tripled.txt": _copy_of_atcoder(lambda tex: _drawn(tex) + tex + _drawn(tex)),
    "katex.txt": _copy_of_atcoder(_copied_from_katex),
    "katex-mathml.txt": _copy_of_atcoder(_copied_with_mathml),
    "from-pdf.txt": _copy_of_a_pdf(),
}
PAGES = {name: text.encode() for name, text in _TEXTS.items()} | {"printed.pdf": _printed()}  # By file name.
