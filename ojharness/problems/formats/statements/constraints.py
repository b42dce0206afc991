"""A spec's values and rules as a statement would put them: `n: 1..2e5` as a formula."""

import re

from ojharness.problems.formats.statements.tree import DocNode, code_node, text_node

_PIECE = re.compile(r"\s*([0-9][0-9_,]*(?<!,)(?:\.[0-9]+)?(?:e-?[0-9]+)?|[A-Za-z]\w*|[<>=!]=|[-+*<>(),])")
_OPERATORS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "*": r"\cdot"}
_FUNCTIONS = {"min": r"\min", "max": r"\max", "gcd": r"\gcd", "sum": r"\operatorname{sum}"}
_FUNCTIONS |= {"len": r"\operatorname{length}", "abs": r"\operatorname{abs}"}


def constraint_nodes(written: str) -> list[DocNode]:
    """What is not plainly a range or a comparison stays as it is written."""
    if value := re.fullmatch(r"(\w+(?:[ ,]+\w+)*): (.*)", written):
        names = ", ".join(map(_name, re.findall(r"\w+", value[1])))
        low, dots, high = value[2].partition("..")
        if dots and (least := _expression(low)) and (most := _expression(high)):
            return [
                DocNode(
                    "math", text=f"{names} = {most}" if low == high else rf"{least} \le {names} \le {most}"
                )
            ]
        if re.fullmatch(r"-?[0-9]+", value[2]):
            return [DocNode("math", text=f"{names} = {_expression(value[2])}")]
        return [DocNode("math", text=names), text_node(f": {value[2]}")]
    tex = _expression(written) if re.search("[<>=]", written) else ""
    return [DocNode("math", text=tex) if tex else code_node(written)]


def number_node(number: float) -> DocNode:
    return DocNode("math", text=_number(re.sub(r"e\+?(-?)0*", r"e\1", f"{number:g}")))


def _expression(text: str) -> str:
    pieces = _PIECE.findall(text)
    if "".join(pieces) != "".join(text.split()) or re.search(r"\w\s+\w", text):
        return ""
    return " ".join(
        _number(piece)
        if piece[0].isdigit()
        else _OPERATORS.get(piece) or _FUNCTIONS.get(piece) or _name(piece)
        for piece in pieces
    )


def _name(name: str) -> str:
    if match := re.fullmatch("([A-Za-z])([0-9]+)", name):
        return f"{match[1]}_{{{match[2]}}}"
    return name if len(name) == 1 else rf"\mathit{{{name}}}".replace("_", r"\_")


def _number(written: str) -> str:
    digits = re.sub("[_,]", "", written)
    if match := re.fullmatch(r"([0-9.]+)e(-?[0-9]+)|([1-9])(0{4,})", digits):
        factor, power = match[1] or match[3], match[2] or len(match[4])
        return f"10^{{{power}}}" if factor == "1" else rf"{factor} \cdot 10^{{{power}}}"
    return re.sub(r"(?<=.)(?=(...)+$)", r"\\,", digits) if digits.isdigit() and len(digits) > 4 else digits
