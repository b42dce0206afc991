"""LaTeX into the tree: what Kattis and Polygon statements use. Nothing is run, and no text is dropped."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection

from ojharness.base.diagnostics import Diagnostics
from ojharness.errors import UsageError
from ojharness.problems.formats.statements import tex_vocabulary as known
from ojharness.problems.formats.statements.formula_vocabulary import COMMANDS
from ojharness.problems.formats.statements.headings import example_table, word_for
from ojharness.problems.formats.statements.paragraphs import as_blocks, as_inline, in_cell, in_style
from ojharness.problems.formats.statements.tex_macros import DEFINITIONS, MacroStream
from ojharness.problems.formats.statements.tex_tokens import PARAGRAPH, Verbatim, spell, tokenize
from ojharness.problems.formats.statements.tree import (
    Align,
    DocNode,
    Document,
    Style,
    code_node,
    heading_node,
    text_node,
)

_POINTS_IN_LINE = 460
_POINTS = {"cm": 28.45, "mm": 2.845, "in": 72.27, "pt": 1, "bp": 1, "px": 0.75, "em": 10, "ex": 4.3}
_ROW_ENDS = (r"\\", r"\tabularnewline")
_ARGUMENT_END = "\0end"  # Longer than a character, and no command: no source has this token.
_BUILT_IN = known.BUILT_IN | {f"\\{name}" for name in COMMANDS}
_CHARACTER_CODE = re.compile(r'"[0-9A-F]{1,4}|[0-9]{1,4}')
_FIRST_ITEM = re.compile(r"\s*\\setcounter\{enum[iv]+\}\{[0-9]{1,6}\}")
_MOST_SPANNED = 100


def read_tex(
    text: str,
    language: str,
    load: Callable[[str], str],
    diagnostics: Diagnostics,
    *,
    is_polygons: bool = False,
) -> Document:
    """`load` gives the text of a file that the statement names, or raises UsageError."""
    return _Reader(text, language, load, diagnostics, is_polygons).document()


class _Reader:
    """Each method reads one construct, and gives inline nodes and blocks mixed; `as_blocks` sorts them."""

    def __init__(
        self,
        text: str,
        language: str,
        load: Callable[[str], str],
        diagnostics: Diagnostics,
        is_polygons: bool,
    ) -> None:
        self._stream = MacroStream(tokenize(text), _BUILT_IN)
        self._language, self._load, self._is_polygons = language, load, is_polygons
        self._diagnostics = diagnostics
        self._document = Document(DocNode("group"))
        self._is_code = False
        self._float = "figure"  # What a caption would be of.
        self._counts: Counter[str] = Counter()
        self._labels: dict[str, str] = {}
        self._last_number = ""
        self._references: list[DocNode] = []

    def document(self) -> Document:
        nodes = self._sequence()
        while self._stream.take():  # A brace or an \end that closes nothing.
            nodes += self._sequence()
        for reference in self._references:
            if not self._labels.get(reference.target):
                self._diagnostics.note(
                    f"the label {reference.target} names nothing with a number, so ? stands for it"
                )
            reference.text = self._labels.get(reference.target) or "?"
        self._document.body.children = as_blocks(nodes)
        return self._document

    def _sequence(self, stops: Collection[str] = ()) -> list[DocNode]:
        """Up to one of `stops`, or to whatever closes a group. That token stays in the stream."""
        nodes: list[DocNode] = []
        while not _closes(token := self._stream.peek()) and token not in stops:
            nodes += self._construct(self._stream.take(), stops)
        return nodes

    def _parsed(self, tokens: list[str]) -> list[DocNode]:
        self._stream.put_back([*tokens, _ARGUMENT_END])
        nodes = self._sequence()
        while self._stream.take() not in (_ARGUMENT_END, ""):
            nodes += self._sequence()
        return nodes

    def _argument(self) -> list[DocNode]:
        return self._parsed(self._stream.argument())

    def _construct(self, token: str, stops: Collection[str]) -> list[DocNode]:
        if isinstance(token, Verbatim):
            text = str(token)
            code = DocNode("listing", text=text) if token.is_block else code_node(text)
            return [code]
        if token == "{":
            nodes = self._sequence()
            self._stream.accept("}")
            return nodes
        if token in ("$", r"\(", r"\["):
            return [self._formula(token)]
        if not token.startswith("\\"):
            return [text_node(self._characters(token))]
        if token in known.PARTS:
            heading = heading_node(word_for(known.PARTS[token], self._language))
            return [heading, *(self._body(token) if "{" in token else [])]
        if token.startswith(r"\begin{"):
            return self._environment(token)
        if token[1:].isalpha():
            self._stream.skip_spaces()
        return self._listed_command(token, stops)

    def _characters(self, first: str) -> str:
        for spelling, char in known.LIGATURES.items() if not self._is_code else ():
            if first == spelling[0] and (len(spelling) == 1 or self._stream.accept(*spelling[1:])):
                return char
        return "\N{NO-BREAK SPACE}" if first == "~" else first

    def _formula(self, opener: str) -> DocNode:
        stream = self._stream
        # Codeforces writes three dollar signs for one.
        extra = next(n for n in (2, 1, 0) if n == 0 or (opener == "$" and stream.accept(*"$" * n)))
        tokens = stream.until({"$": "$", r"\(": r"\)", r"\[": r"\]"}[opener])
        if extra:
            stream.accept(*"$" * extra)
        if opener == "$" and not extra and PARAGRAPH in tokens:
            self._diagnostics.note("a $ is never closed")
            stream.push([*tokens, "$"] if stream.peek() else tokens)
            return text_node("$")
        return (
            self._display(tokens)
            if extra == 1 or opener == r"\["
            else DocNode("math", text=stream.formula(tokens))
        )

    def _display(self, tokens: list[str]) -> DocNode:
        """An equation gets a number if it has a label, by which the text may refer to it."""
        tex = self._stream.formula(tokens)
        own_tag = re.search(r"\\tag\*?\{([^{}]*)\}", tex)

        def tagged(label: re.Match[str]) -> str:
            self._counts["equation"] += not own_tag
            self._labels[label[1]] = own_tag[1] if own_tag else str(self._counts["equation"])
            return "" if own_tag else rf"\tag{{{self._labels[label[1]]}}}"

        return DocNode("display", text=re.sub(r"\\label\{([^{}]*)\}", tagged, tex))

    def _listed_command(self, command: str, stops: Collection[str]) -> list[DocNode]:
        stream = self._stream
        if command in known.SYMBOLS:
            return [text_node(known.SYMBOLS[command])]
        if command in known.ACCENTS:
            is_command = stream.peek() in known.SYMBOLS  # Such as \i, which a space only ends.
            letter = DocNode("group", self._argument()).plain_text.replace("ı", "i")
            if is_command:
                stream.skip_spaces()
            accented = unicodedata.normalize("NFC", letter[:1] + known.ACCENTS[command] + letter[1:])
            return [text_node(accented if letter else command[1])]
        if command in known.STYLES:
            return self._styled(known.STYLES[command], self._argument)
        if command in known.SWITCHES:
            has_argument = self._is_polygons and stream.is_at("{")  # Polygon reads \bf{x} as \textbf{x}.
            return self._styled(
                known.SWITCHES[command], self._argument if has_argument else lambda: self._sequence(stops)
            )
        if command in known.IGNORED:
            stream.skip_arguments(known.IGNORED[command])
            return [text_node(" ")] if command in (r"\hspace", r"\hskip") else []
        if command in known.HEADINGS:
            stream.skip_arguments("so")
            heading = DocNode("heading", as_inline(self._argument()), number=known.HEADINGS[command])
            self._last_number = f"“{heading.plain_text}”"  # A page numbers no sections.
            return [heading]
        if command in known.MARKS:
            stream.skip_arguments({r"\\": "sg", r"\linebreak": "d", r"\includesample": "m"}.get(command, ""))
            return [DocNode(known.MARKS[command])]
        if command in DEFINITIONS:
            stream.define(command)
            return []
        return self._other_command(command, stops)

    def _other_command(self, command: str, stops: Collection[str]) -> list[DocNode]:
        stream = self._stream
        match command[1:]:
            case "par" | "smallskip" | "medskip" | "bigskip" | "item":
                return [DocNode("paragraph")]
            case "problemname" | "title":
                self._document.title = DocNode("group", as_inline(self._argument()))
            case "problemyamlname":
                pass
            case "paragraph" | "subparagraph":
                stream.accept("*")
                return [DocNode("paragraph"), DocNode("strong", as_inline(self._argument())), text_node(" ")]
            case "centering" | "center":
                return [DocNode("center", as_blocks(nodes))] if (nodes := self._sequence(stops)) else []
            case "centerline":
                return [DocNode("center", as_blocks(self._argument()))]
            case "ensuremath":
                return [DocNode("math", text=stream.formula(stream.argument()))]
            case "xspace":
                return [] if stream.peek() in (*".,;:!?)'/-}", "") else [text_node(" ")]
            case "uppercase" | "MakeUppercase" | "lowercase" | "MakeLowercase":
                change = str.upper if "pper" in command else str.lower
                nodes = self._argument()
                for node in DocNode("group", nodes).walk():
                    node.text = change(node.text) if node.kind == "text" else node.text
                return nodes
            case "enquote":
                stream.accept("*")
                return [text_node("“"), *self._argument(), text_node("”")]
            case "symbol" | "char":
                return [text_node(self._character_by_code())]
            case "url" | "href":
                address = stream.word()
                inside = [text_node(address)] if command == r"\url" else as_inline(self._argument())
                return [DocNode("link", inside, target=address)]
            case "footnote" | "footnotetext":
                stream.optional()
                return [DocNode("footnote", as_blocks(self._argument()))]
            case "epigraph":
                return [
                    DocNode("quote", as_blocks([*self._argument(), DocNode("paragraph"), *self._argument()]))
                ]
            case "includegraphics":
                stream.accept("*")
                size = re.search(r"(?<![a-z])width\s*=([^,]*)", stream.expanded(stream.optional() or []))
                name = re.sub("[{}]", "", stream.word())
                return [DocNode("image", target=name, width=_share_of_line(size[1]) if size else 0)]
            case "illustration":
                width = _share_of_line(stream.word() + r"\textwidth")
                picture = DocNode("paragraph", [DocNode("image", target=stream.word(), width=width)])
                credit = DocNode("caption", as_inline(self._argument()))
                return [DocNode("figure", [picture, credit], align="right", width=width)]
            case "caption":
                return [self._caption()]
            case "label":
                self._labels[stream.word()] = self._last_number
            case "ref" | "eqref" | "autoref" | "cref" | "Cref":
                self._references.append(DocNode("text", target=stream.word()))
                reference = self._references[-1:]
                return [text_node("("), *reference, text_node(")")] if command == r"\eqref" else reference
            case "multicolumn" | "multirow":
                return [self._spanning_cell(command)]
            case "input" | "include":
                stream.push(tokenize(self._file(stream.word())))
            case "lstinputlisting" | "verbatiminput" | "VerbatimInput":
                stream.optional()
                return [DocNode("listing", text=self._file(stream.word()))]
            case "displaysample":
                name = stream.word().partition("/")[2]  # It starts with the package's own folder.
                return [
                    example_table(self._file(f"../{name}.in"), self._file(f"../{name}.ans"), self._language)
                ]
            case "exmpfile":
                stream.optional()
                self._document.examples.append((self._file(stream.word()), self._file(stream.word())))
            case "exmp":
                self._document.examples.append((stream.word(), stream.word()))
            case _:
                self._diagnostics.note(f"{command} is not known, and stays as text")
                after = [text_node("{"), *self._argument(), text_node("}")] if stream.is_at("{") else []
                return [text_node(command if after else f"{command} "), *after]
        return []

    def _styled(self, style: Style, read: Callable[[], list[DocNode]]) -> list[DocNode]:
        was_code, self._is_code = self._is_code, self._is_code or style == "code"
        nodes = read()
        self._is_code = was_code
        return in_style(style, nodes)

    def _character_by_code(self) -> str:
        stream = self._stream
        if stream.accept("`"):
            return stream.take_raw()[-1:]
        code = stream.word() if stream.is_at("{") else stream.accept_match(_CHARACTER_CODE)
        if not _CHARACTER_CODE.fullmatch(code):
            return code[-1:]
        return chr(int(code[1:], 16) if code.startswith('"') else int(code))

    def _file(self, name: str) -> str:
        try:
            return self._load(name)
        except UsageError as error:
            self._diagnostics.note(f"{name} is left out: {error}")
            return ""

    def _caption(self) -> DocNode:
        is_numbered = not self._stream.accept("*")
        self._stream.optional()
        if not is_numbered:
            return DocNode("caption", as_inline(self._argument()))
        self._counts[self._float] += 1
        self._last_number = str(self._counts[self._float])
        name = f"{word_for(self._float, self._language)} {self._last_number}: "
        return DocNode("caption", [text_node(name), *as_inline(self._argument())])

    def _body(self, begin: str) -> list[DocNode]:
        nodes = self._sequence()
        self._stream.accept(_end_of(begin))
        return nodes

    def _environment(self, begin: str) -> list[DocNode]:
        stream, name = self._stream, begin[7:-1].removesuffix("*")
        if name in (*known.DISPLAYS, "math"):
            tokens = stream.until(_end_of(begin))
            if name == "math":
                return [DocNode("math", text=stream.formula(tokens))]
            return [self._display(tokens if name == "displaymath" else [begin, *tokens, _end_of(begin)])]
        if name in known.DRAWINGS:
            stream.until(_end_of(begin))
            self._diagnostics.note(f"a {name} drawing is left out: only LaTeX can draw it")
            return [DocNode("omitted", text=f"{name} drawing")]
        if name == "problem":
            self._document.title = DocNode("group", as_inline(self._argument()))
            stream.skip_arguments("mmmm")  # Its files and limits, which problem.xml has too.
            return self._body(begin)
        if name in known.LISTS:
            return [self._list(begin, name, spell(stream.optional() or []))]
        if name in known.TABLES:
            stream.skip_arguments("m" * (known.TABLES[name] + begin.endswith("*}")) + "o")
            return [self._table(begin)]
        self._float = name if name in ("figure", "table") else self._float
        if name in ("wrapfigure", "wraptable"):
            stream.optional()
            self._float, side, width = name[4:], stream.word().lower(), _share_of_line(stream.word())
            blocks = as_blocks(self._body(begin))
            return [DocNode("figure", blocks, align="left" if side == "l" else "right", width=width)]
        if f"\\{name}" in known.SWITCHES:
            return self._styled(known.SWITCHES[f"\\{name}"], lambda: self._body(begin))
        if name not in known.CONTAINERS:
            self._diagnostics.note(f"the environment {name} is not known: only its text stays")
        kind, arguments = known.CONTAINERS.get(name, ("group", ""))
        stream.skip_arguments(arguments)
        blocks = as_blocks(self._body(begin))
        return blocks if kind == "group" else [DocNode(kind, blocks)]

    def _list(self, begin: str, name: str, options: str) -> DocNode:
        start = re.search(r"start\s*=\s*([0-9]{1,6})", options)
        node = DocNode(known.LISTS[name], text=_numbering(options), number=int(start[1]) if start else 1)
        if counter := self._stream.accept_match(_FIRST_ITEM):
            node.number = int(re.sub(r"\D", "", counter)) + 1
        before = as_blocks(self._sequence([r"\item"]))
        node.children += [DocNode("item", before)] if before else []
        while self._stream.accept(r"\item"):
            if node.kind == "numbers":
                self._last_number = node.label_of(len(node.children))
            label = as_inline(self._parsed(self._stream.optional() or []))
            lead = [DocNode("strong", label), text_node(" ")] if label else []
            node.children.append(DocNode("item", as_blocks([*lead, *self._sequence([r"\item"])])))
        self._stream.accept(_end_of(begin))
        return node

    def _table(self, begin: str) -> DocNode:
        stream, table, row = self._stream, DocNode("table"), DocNode("row")
        aligns, x = _alignments(stream.word()), 0
        reached: dict[int, int] = {}  # For a column, the last row that a cell from above covers.
        while True:
            nodes = self._sequence(["&", *_ROW_ENDS])
            cell = next((node for node in nodes if node.kind == "cell"), None) or DocNode(
                "cell", in_cell(nodes)
            )
            cell.align = cell.align or (aligns[x] if x < len(aligns) else "")
            y = len(table.children)
            if reached.get(x, -1) < y or cell.children:
                row.children.append(cell)
                reached |= dict.fromkeys(range(x, x + cell.span[0]), y + cell.span[1] - 1)
            x += cell.span[0]
            if stream.accept("&"):
                continue
            if x > 1 or cell.children:
                table.children.append(row)
            if stream.peek() not in _ROW_ENDS:
                stream.accept(_end_of(begin))
                return table
            stream.take()
            stream.skip_arguments("sg")
            row, x = DocNode("row"), 0

    def _spanning_cell(self, command: str) -> DocNode:
        self._stream.optional()
        digits = self._stream.word()
        count = min(max(int(digits), 1), _MOST_SPANNED) if re.fullmatch("[0-9]{1,4}", digits) else 1
        aligns, nodes = _alignments(self._stream.word()), self._argument()
        cell = next((node for node in nodes if node.kind == "cell"), None) or DocNode("cell", in_cell(nodes))
        if command == r"\multicolumn":
            cell.span, cell.align = (count, cell.span[1]), aligns[0] if aligns else ""
        else:
            cell.span = (cell.span[0], count)
        return cell


def _closes(token: str) -> bool:
    return not isinstance(token, Verbatim) and (
        token in ("", "}", _ARGUMENT_END) or token.startswith(r"\end{")
    )


def _end_of(begin: str) -> str:
    return begin.replace("begin", "end", 1)


def _numbering(options: str) -> str:
    """From `label=(\\alph*)` as enumitem has it, or from `(a)`."""
    if style := re.search(r"\\(alph|Alph|roman|Roman)\*", options):
        return {"alph": "a", "Alph": "A", "roman": "i", "Roman": "I"}[style[1]]
    short = re.fullmatch(r"\W*([aAiI])\W*", options.partition(",")[0])
    return short[1] if short else ""


def _share_of_line(length: str) -> float:
    if match := re.fullmatch(
        r"\{?\s*([0-9]{0,4}\.?[0-9]{1,9}|)\.?\s*(\\[a-z]+|[a-z]+)\s*\}?", length.strip()
    ):
        unit = 1 if match[2].endswith(("width", "hsize")) else _POINTS.get(match[2], 0) / _POINTS_IN_LINE
        return min(float(match[1] or 1) * unit, 1)
    return 0


def _alignments(columns: str) -> list[Align]:
    columns = re.sub(r"\*\{([0-9]{1,2})\}\{([^{}]*)\}", lambda match: match[2] * int(match[1]), columns)
    letters = re.findall("[a-zA-Z]", re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "", columns))
    return ["center" if letter == "c" else "right" if letter == "r" else "left" for letter in letters]
