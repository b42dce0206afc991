"""The commands and environments of LaTeX's text mode that need no code of their own."""

from ojharness.problems.formats.statements.tree import Kind, Style


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


def _pairs(words: str) -> dict[str, str]:
    return {f"\\{word[1:]}": word[0] for word in words.split()}


STYLES: dict[str, Style] = {
    **dict.fromkeys(_commands("emph textit textsl"), "emph"),
    **dict.fromkeys(_commands("texttt t lstinline path"), "code"),
    **dict.fromkeys(_commands("underline uline"), "underline"),
    r"\textbf": "strong",
    r"\sout": "strike",
    r"\textsc": "caps",
    r"\textsubscript": "sub",
    r"\textsuperscript": "sup",
}
# They hold to the end of their group.
SWITCHES: dict[str, Style] = {
    **dict.fromkeys(_commands("em it itshape sl slshape"), "emph"),
    **dict.fromkeys(_commands("bf bfseries"), "strong"),
    **dict.fromkeys(_commands("tt ttfamily"), "code"),
    **dict.fromkeys(_commands("sc scshape"), "caps"),
    **dict.fromkeys(_commands("tiny scriptsize footnotesize small"), "small"),
    **dict.fromkeys(_commands("large Large LARGE huge Huge"), "large"),
}
SYMBOLS = {
    **{f"\\{char}": char for char in "#$%&_{}"},
    **_pairs("…ldots …dots …textellipsis \\textbackslash ~textasciitilde ^textasciicircum _textunderscore"),
    **_pairs("<textless >textgreater |textbar {textbraceleft }textbraceright $textdollar `textasciigrave"),
    **_pairs("–textendash —textemdash ‘textquoteleft ’textquoteright “textquotedblleft ”textquotedblright"),
    **_pairs("'textquotesingle \"textquotedbl «guillemotleft »guillemotright «guillemetleft »guillemetright"),
    **_pairs("«og »fg ‘lq ’rq „glqq “grqq •textbullet °textdegree ×texttimes ␣textvisiblespace /slash"),
    **_pairs("©copyright ©textcopyright ®textregistered ™texttrademark £pounds €euro €texteuro §S ¶P †dag"),
    **_pairs("ßss æae ÆAE œoe ŒOE øo ØO åaa ÅAA łl ŁL ıi ȷj ðdh ÐDH þth ÞTH đdj ĐDJ ✓checkmark №textnumero"),
    **_pairs("±textpm −textminus µtextmu ½textonehalf ·textperiodcentered ÷textdiv §textsection †textdagger"),
    **_pairs('→textrightarrow ←textleftarrow *textasteriskcentered £textsterling ¥textyen ‡ddag "dq'),
    **dict.fromkeys(("\\ ", "\\\n", "\\\t", r"\;", r"\:", r"\space", r"\hfill"), " "),
    **dict.fromkeys((r"\,", r"\thinspace"), "\N{NARROW NO-BREAK SPACE}"),
    r"\enspace": "\N{EN SPACE}",
    r"\quad": "\N{EM SPACE}",
    r"\qquad": "\N{EM SPACE}" * 2,
    r"\TeX": "TeX",
    r"\LaTeX": "LaTeX",
}
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "<<": "«", ">>": "»", "`": "‘", "'": "’"}
# Each with its combining character.
ACCENTS = {
    f"\\{name}": chr(0x300 + offset)
    for name, offset in zip("`'^~=u.\"rHvdck", (0, 1, 2, 3, 4, 6, 7, 8, 10, 11, 12, 35, 39, 40), strict=True)
}
# What only steers the layout, with the arguments that go with it, as `TokenStream.skip_arguments` spells
# them. Whatever follows those is text.
_IGNORED = {
    "": "noindent indent relax protect leavevmode strut null vfill newpage clearpage raggedright raggedleft "
    "normalsize normalfont rm rmfamily sf sffamily upshape mdseries hline endhead endfirsthead endfoot "
    "endlastfoot tightlist makeatletter makeatother sloppy allowbreak nobreak unskip ignorespaces "
    "arraybackslash mbox hbox fbox text textrm textsf textup textmd textnormal num numprint pandocbounded "
    "FloatBarrier maketitle global long expandafter selectfont footnotemark nobreakdash hfil - / ! @",
    "d": "pagebreak nopagebreak nolinebreak allowdisplaybreaks",
    "g": "toprule midrule bottomrule addlinespace",
    "l": "vskip hskip kern parindent parskip tabcolsep itemsep baselineskip",
    "o": "makecell thead shortstack hyperref",
    "oo": "makebox framebox subfigure subfloat",
    "som": "vspace hspace cline color textcolor colorbox cellcolor rowcolor rotatebox "
    "usepackage documentclass usetikzlibrary tikzset pgfplotsset lstset graphicspath selectlanguage phantom "
    "hphantom vphantom enlargethispage captionsetup hyphenation linespread setlist newcounter stepcounter "
    "author date hypersetup geometry newlength pagenumbering pagestyle thispagestyle",
    "gpm": "cmidrule",
    "moo": "raisebox",
    "mo": "scalebox",
    "ooom": "parbox",
    "somm": "setlength addtolength setcounter addtocounter resizebox rule fontsize fcolorbox",
    "mom": "newcolumntype",
    "mmm": "definecolor",
}
IGNORED = {command: kinds for kinds, names in _IGNORED.items() for command in _commands(names)}
HEADINGS = {r"\section": 1, r"\subsection": 2, r"\subsubsection": 3}
# What opens one of a statement's usual parts, in the classes of Kattis, Polygon and CMS.
PARTS = {
    **dict.fromkeys((r"\begin{Input}", r"\InputFile"), "input"),
    **dict.fromkeys((r"\begin{Output}", r"\OutputFile"), "output"),
    **dict.fromkeys((r"\begin{Interaction}", r"\Interaction"), "interaction"),
    **dict.fromkeys((r"\begin{Explanation}", *_commands("Note Notes Explanation Explanations")), "notes"),
    r"\Scoring": "scoring",
    r"\Constraints": "constraints",
}
MARKS: dict[str, Kind] = {
    **dict.fromkeys(_commands("remainingsamples Example Examples"), "other_samples"),
    **dict.fromkeys(_commands("nextsample includesample"), "next_sample"),
    **dict.fromkeys(_commands("hrule hrulefill"), "rule"),
    **dict.fromkeys(_commands("\\ newline linebreak tabularnewline"), "break"),
}
DISPLAYS = ("equation", "align", "alignat", "gather", "multline", "eqnarray", "flalign", "displaymath")
DRAWINGS = ("tikzpicture", "picture", "pspicture", "asy", "circuitikz", "forest")
LISTS: dict[str, Kind] = {
    **dict.fromkeys(("itemize", "description", "compactitem", "shortitems"), "bullets"),
    **dict.fromkeys(("enumerate", "compactenum", "shortnums"), "numbers"),
}
TABLES = {"tabular": 0, "longtable": 0, "tabularx": 1, "tabulary": 1}  # Arguments before the columns.
# Each with what it becomes, and its arguments.
CONTAINERS: dict[str, tuple[Kind, str]] = {
    **dict.fromkeys(("quote", "quotation", "verse", "warning", "danger"), ("quote", "")),
    **dict.fromkeys(("figure", "table"), ("figure", "o")),
    **dict.fromkeys(("minipage", "subfigure", "multicols", "spacing", "otherlanguage"), ("group", "ooom")),
    **dict.fromkeys(("flushleft", "flushright", "document", "samepage", "example"), ("group", "")),
    **dict.fromkeys(("examplewide", "framed"), ("group", "")),
    "center": ("center", ""),
}
BUILT_IN = {*STYLES, *SWITCHES, *SYMBOLS, *ACCENTS, *IGNORED, *HEADINGS, *PARTS, *MARKS}
