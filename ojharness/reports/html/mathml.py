"""A formula as MathML. latex2mathml's tree is written out again here, since it escapes nothing."""

import contextlib
import re
import unicodedata
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from ojharness.problems.formats.statements.formulas import BadFormula, standard_formula
from ojharness.reports.html.formula_source import convertible

_MOST_CHARACTERS = 10_000
_LONGEST_UNBROKEN = 14  # Elements in a row. A browser breaks no line within a formula.
_ELEMENTS = {
    *(
        "mrow",
        "mi",
        "mn",
        "mo",
        "mtext",
        "mspace",
        "mstyle",
        "mfrac",
        "msqrt",
        "mroot",
        "mphantom",
        "mpadded",
    ),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {
    *(
        "stretchy",
        "fence",
        "form",
        "accent",
        "minsize",
        "maxsize",
        "lspace",
        "rspace",
        "movablelimits",
        "width",
    ),
    *(
        "linethickness",
        "displaystyle",
        "scriptlevel",
        "mathcolor",
        "mathsize",
        "largeop",
        "class",
        "mathvariant",
    ),
}
_ORDINARY_SIGNS = {*"∞∂∇∅∀∃∄¬⊤⊥∠∡∢△▽◻∎√∁|′℘⅁∖/"}  # The other mathematical signs are operators.
# Browsers set letters in these styles only if they are Unicode's own characters for them.
_ALPHABETS = {"double-struck": "DOUBLE-STRUCK", "script": "SCRIPT", "fraktur": "FRAKTUR"}
_BRACKETS = "()[]{}⌊⌋⌈⌉⟨⟩"
_UNSPACED = ("|", "‖", "/", "!", ".", "…", "∞", "′", "\\", "?", "#", "%", "&", "$", "_")
_RELATIONS = ("=", "<", ">", "≤", "≥", "≠", "⩽", "⩾", "≡", "≈", "∈", "→", "⇒", ",", ";")


def to_mathml(tex: str, *, is_display: bool) -> list[str]:
    """One `<math>`, or several where a line may break between them. Raises BadFormula."""
    if len(tex) > _MOST_CHARACTERS:
        raise BadFormula(f"it is longer than {_MOST_CHARACTERS:,} characters")
    texts: list[Element] = []
    tex = standard_formula(tex)
    try:
        if not (prepared := convertible(tex, texts).strip()):
            return []
        row = convert_to_element(prepared, display="block" if is_display else "inline")[0]
        _mend(row, texts)
        rows = [[*row]] if is_display else _lines([*row])
        written = ["".join(map(_written, elements)) for elements in rows]
    except BadFormula:
        raise
    except Exception:  # Its errors have no common base.
        raise BadFormula("it could not be converted") from None
    start = '<math display="block">' if is_display else "<math>"
    return [f"{start}{inside}</math>" for inside in written]


def _mend(element: Element, texts: list[Element]) -> None:
    """Browsers have only MathML Core, and space operators otherwise than TeX does."""
    text = re.sub("&#x([0-9A-Fa-f]+);", lambda code: chr(int(code[1], 16)), element.text or "")
    if element.tag == "mtext" and text.isdecimal():
        text, element.attrib = texts[int(text)].text or "", texts[int(text)].attrib
    elif re.match(r"\\.", text):  # It leaves a bracket after \big as it was written.
        if not (code := convert_symbol(text)):
            raise BadFormula(f"{text} is not known")
        text = chr(int(code, 16))
    element.text = text
    is_function = len(text) > 1 and text.isalpha()
    if element.tag == "mi" and not element.attrib and (is_function or _is_operator(text)):
        element.tag, element.text = "mo", text.replace("~", "∼")
    if (variant := element.get("mathvariant", "normal")) != "normal":
        element.text = "".join(_in_alphabet(char, variant) for char in text)
        element.attrib |= {"class": variant, "mathvariant": "normal"}
    if align := element.get("columnalign"):
        element.set("class", align)
    if element.tag == "menclose":
        element.set("class", "boxed")
    for child in element:
        _mend(child, texts)
    _strike_negated(element)
    if element.tag in ("mrow", "mstyle", "mtd", "msqrt"):
        children = [*element]
        for before, child, after in zip([None, *children], children, [*children[1:], None], strict=False):
            operator = (
                child[0] if child.tag in ("msub", "msup", "msubsup", "munder") and len(child) else child
            )
            if operator.tag == "mo":
                _space(operator, before, after)


def _is_operator(text: str) -> bool:
    is_sign = len(text) == 1 and (unicodedata.category(text) == "Sm" or text in ":•")
    return is_sign and text not in _ORDINARY_SIGNS


def _in_alphabet(char: str, variant: str) -> str:
    if variant in _ALPHABETS and char.isascii() and char.isalnum():
        letter = unicodedata.name(char).removeprefix("LATIN ").replace("LETTER ", "")
        style = _ALPHABETS[variant]
        # A few, such as the R of the reals, were in Unicode before the others, and have shorter names.
        for prefix in (f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER")):
            with contextlib.suppress(KeyError):
                return unicodedata.lookup(f"{prefix} {letter}")
    return char


def _strike_negated(row: Element) -> None:
    for stroke, sign in zip([*row], row[1:], strict=False):
        if stroke.tag == "mpadded" and "".join(stroke.itertext()) == "⧸" and sign.text:
            sign.text = unicodedata.normalize("NFC", sign.text + "\N{COMBINING LONG SOLIDUS OVERLAY}")
            row.remove(stroke)


def _space(operator: Element, before: Element | None, after: Element | None) -> None:
    sign = operator.text or ""
    is_sized = operator.get("fence") == "true" and operator.get("stretchy") == "true"
    if any(other is not None and other.tag == "mtable" for other in (before, after)):
        is_sized = True
    if "minsize" in operator.attrib and any(
        one is not None and one.get("linethickness") for one in (before, after)
    ):
        del (
            operator.attrib["minsize"],
            operator.attrib["maxsize"],
        )  # A binomial's, which are too tall in a line.
    elif sign and sign in _BRACKETS + "|‖/\\↑↓" and not is_sized and "minsize" not in operator.attrib:
        operator.set("stretchy", "false")
    previous = (before.text or "") if before is not None and before.tag == "mo" else None
    if sign in _UNSPACED or (before is None and after is None and sign in ",:;"):
        operator.attrib |= {"lspace": "0", "rspace": "0"}
    elif sign in ("−", "+", "±") and previous is not None and previous not in ")]}⌋⌉⟩|‖!…⋯′∞":
        operator.set("form", "prefix")
    elif sign.isalpha() and sign != "mod":  # The name of a function.
        left = "0" if before is None or previous is not None else "0.17em"
        is_called = after is None or after.text == "("
        operator.attrib |= {"lspace": left, "rspace": "0" if is_called else "0.17em"}


def _lines(elements: list[Element]) -> list[list[Element]]:
    lines: list[list[Element]] = [[]]
    for element in elements:
        lines[-1].append(element)
        is_break = element.tag == "mo" and element.text in (*_RELATIONS, "+") and len(lines[-1]) > 3
        if is_break and len(elements) > _LONGEST_UNBROKEN and element is not elements[-1]:
            element.attrib.setdefault("form", "infix")
            lines.append([])
    return lines


def _written(element: Element) -> str:
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.items()
        if name in _ATTRIBUTES and re.fullmatch(r"[a-z -]+|[-+]?[0-9]{0,2}(\.[0-9]+)?[a-z]{0,2}", value)
    )
    return f"<{tag}{attributes}>{escape(element.text or '')}{''.join(map(_written, element))}</{tag}>"
