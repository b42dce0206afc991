"""The commands, environments and signs that a formula may hold: those of LaTeX, amsmath and amssymb."""

COMMANDS = frozenset(
    """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma
    Upsilon Phi Psi Omega aleph beth ell hbar imath jmath wp Re Im partial infty nabla emptyset varnothing
    forall exists nexists neg lnot top bot angle measuredangle triangle triangledown square blacksquare Box
    Diamond lozenge blacklozenge blacktriangle bigstar checkmark clubsuit diamondsuit heartsuit spadesuit flat
    natural sharp prime backslash surd complement dag ddag S P pounds therefore because
    pm mp times div cdot ast star circ bullet cap cup uplus sqcap sqcup vee wedge lor land setminus
    smallsetminus wr diamond bigtriangleup bigtriangledown triangleleft triangleright oplus ominus otimes
    oslash odot bigcirc dagger ddagger amalg veebar barwedge boxplus boxminus boxtimes ltimes rtimes And
    le leq ge geq leqslant geqslant leqq geqq nleq ngeq nless ngtr lneq gneq lesssim gtrsim ne neq equiv sim
    nsim simeq approx cong ncong asymp doteq triangleq propto prec succ preceq succeq preccurlyeq succcurlyeq
    nprec nsucc ll gg lll ggg subset supset subseteq supseteq subsetneq supsetneq nsubseteq nsupseteq
    sqsubset sqsupset sqsubseteq sqsupseteq in ni notin owns vdash dashv models vDash perp mid nmid parallel
    nparallel bowtie smile frown lhd rhd unlhd unrhd not colon
    leftarrow rightarrow to gets uparrow downarrow updownarrow leftrightarrow Leftarrow Rightarrow Uparrow
    Downarrow Updownarrow Leftrightarrow longleftarrow longrightarrow longleftrightarrow Longleftarrow
    Longrightarrow Longleftrightarrow mapsto longmapsto hookleftarrow hookrightarrow nearrow searrow swarrow
    nwarrow implies impliedby iff leadsto rightsquigarrow nrightarrow nleftarrow nRightarrow twoheadrightarrow
    rightleftharpoons leftrightarrows rightleftarrows circlearrowleft circlearrowright curvearrowleft
    curvearrowright xrightarrow xleftarrow
    sum prod coprod int iint iiint oint bigcap bigcup bigsqcup bigvee bigwedge bigodot bigoplus bigotimes
    biguplus limits nolimits
    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log
    max min Pr sec sin sinh sup tan tanh mod bmod pmod pod operatorname
    left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm lfloor rfloor
    lceil rceil langle rangle lbrace rbrace lbrack rbrack vert Vert lvert rvert lVert rVert
    dots ldots cdots vdots ddots dotsc dotsb dotsm dotso ldotp cdotp
    frac dfrac tfrac cfrac binom dbinom tbinom sqrt over choose atop substack stackrel overset underset
    hat widehat check tilde widetilde acute grave dot ddot dddot breve bar vec mathring overline underline
    overbrace underbrace overrightarrow overleftarrow overleftrightarrow boxed fbox
    mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak mathnormal boldsymbol pmb rm it bf sf tt cal
    text textrm textit textbf textsf texttt textsc textup textnormal emph mbox hbox textbackslash
    textasciitilde textasciicircum textunderscore textless textgreater
    mathop mathbin mathrel mathord mathopen mathclose mathpunct displaystyle textstyle scriptstyle
    scriptscriptstyle tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge
    quad qquad enspace thinspace negthinspace space hspace phantom hphantom vphantom smash mathstrut strut
    color textcolor notag nonumber hline begin end allowbreak nobreak
    Bbbk Bumpeq Cap Cup Doteq Finv Game Join Lleftarrow Lsh Rrightarrow Rsh Subset Supset Vdash Vvdash
    approxeq backepsilon backprime backsim backsimeq between blacktriangledown blacktriangleleft
    blacktriangleright boxdot bumpeq centerdot circeq circledR circledS circledast circledcirc circleddash
    curlyeqprec curlyeqsucc curlyvee curlywedge daleth dasharrow dashleftarrow dashrightarrow diagdown diagup
    digamma divideontimes doteqdot dotplus doublebarwedge doublecap doublecup downdownarrows downharpoonleft
    downharpoonright eqcirc eqsim eqslantgtr eqslantless eth fallingdotseq gggtr gimel gnapprox gneqq gnsim
    gtrapprox gtrdot gtreqless gtreqqless gtrless gvertneqq hslash intercal leftarrowtail leftharpoondown
    leftharpoonup leftleftarrows leftrightharpoons leftrightsquigarrow leftthreetimes lessapprox lessdot
    lesseqgtr lesseqqgtr lessgtr lgroup llcorner llless lmoustache lnapprox lneqq lnsim looparrowleft
    looparrowright lrcorner lvertneqq maltese mho multimap nLeftarrow nLeftrightarrow nVDash nVdash ngeqq
    ngeqslant nleftrightarrow nleqq nleqslant npreceq nshortmid nshortparallel nsubseteqq nsucceq nsupseteqq
    ntriangleleft ntrianglelefteq ntriangleright ntrianglerighteq nvDash nvdash pitchfork precapprox
    precnapprox precneqq precnsim precsim restriction rgroup rightarrowtail rightharpoondown rightharpoonup
    rightrightarrows rightthreetimes risingdotseq rmoustache shortmid shortparallel smallfrown smallint
    smallsmile sphericalangle subseteqq subsetneqq succapprox succnapprox succneqq succnsim succsim supseteqq
    supsetneqq thickapprox thicksim trianglelefteq trianglerighteq twoheadleftarrow ulcorner upharpoonleft
    upharpoonright upuparrows urcorner varpropto varsubsetneq varsubsetneqq varsupsetneq varsupsetneqq
    vartriangle vartriangleleft vartriangleright yen
    varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega mathdollar
    mathsterling mathellipsis mathparagraph mathsection mathunderscore varbigtriangleup varbigtriangledown
    arrowvert Arrowvert bracevert relbar Relbar joinrel copyright
    brace brack genfrac above atopwithdelims abovewithdelims root of leftroot uproot sideset
    overunderset underleftarrow underrightarrow underleftrightarrow underbar ddddot skew injlim projlim
    varinjlim varprojlim varliminf varlimsup iiiint idotsint intop ointop dotsi hdots hdotsfor biggm Biggm
    mathinner textsl textmd textsuperscript medspace thickspace negmedspace negthickspace mspace kern mkern
    hskip mskip enskip hfill llap rlap vcenter raisebox nobreakdash multicolumn cline
    """.split()  # noqa: SIM905
)
INNER = {
    *("array", "matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "smallmatrix", "cases"),
    *("aligned", "alignedat", "gathered", "subarray"),
}
# Environments that cannot stand inside a formula, with those that can.
OUTER = {"align": "aligned", "eqnarray": "aligned", "split": "aligned", "flalign": "aligned"}
OUTER |= {"gather": "gathered", "multline": "gathered", "equation": "gathered", "dcases": "cases"}
OUTER |= {"alignat": "alignedat"}
# What MathJax, KaTeX or a common package has, in the terms of the above.
SYNONYMS = {
    **{name: rf"\mathbb{{{name}}}" for name in "NZQRC"},
    **{name: rf"\operatorname{{{name}}}" for name in ("lcm", "argmax", "argmin", "sgn")},
    "lt": "<",
    "gt": ">",
    "coloneqq": ":=",
    "degree": r"^{\circ}",
    "bm": r"\boldsymbol",
    "t": r"\texttt",
    "mathscr": r"\mathcal",
    "Bbb": r"\mathbb",
    "mathds": r"\mathbb",
    "bold": r"\mathbf",
    "xor": r"\oplus",
    "rarr": r"\to",
    "larr": r"\gets",
    "infin": r"\infty",
    "ensuremath": "",
    "xspace": "",
    "displaybreak": "",
    "shoveleft": "",
    "shoveright": "",
    "frak": r"\mathfrak",
    "operatornamewithlimits": r"\operatorname*",
    "cr": r"\\",
    "nicefrac": r"\frac",
    "sfrac": r"\frac",
    "textellipsis": r"\ldots",
    "num": "",
    "relax": "",
}
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
)
_SIGNS = (
    "≤le ≥ge ≠ne ≈approx ≡equiv ⩽leqslant ⩾geqslant ×times ÷div ·cdot ⋅cdot ±pm ∞infty ∈in ∉notin ⊂subset "
    "⊆subseteq ∪cup ∩cap ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee ⊕oplus ⊗otimes ∑sum ∏prod √surd ∣mid "
    "→to ←gets ↑uparrow ↓downarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto …ldots "
    "⋯cdots ⋮vdots ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ℓell ✓checkmark ★bigstar □square ∘circ "
    "■blacksquare ♠spadesuit ♥heartsuit ♦diamondsuit ♣clubsuit ∠angle ⊥perp φvarphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
# Characters that TeX sets only as mathematics.
SIGNS = {
    **{word[0]: rf"\{word[1:]}" for word in _SIGNS.split()},
    **{char: rf"\{name}" for char, name in zip("αβγδεζηθικλμνξπρστυ", _GREEK.split(), strict=True)},
    **{char: f"{{}}^{char_}" for char, char_ in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ", "0123456789-n", strict=True)},
    **{char: f"{{}}_{char_}" for char, char_ in zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙ", "0123456789ijn", strict=True)},
    **{char: rf"\mathbb{{{letter}}}" for char, letter in zip("ℕℤℚℝ", "NZQR", strict=True)},
    "−": "-",
    "′": "{}'",
    "°": r"{}^{\circ}",
}
