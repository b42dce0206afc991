"""What a problem's contract and checker tell a reader, for a problem that has no statement."""

from ojharness.contract import Contract, describe
from ojharness.model import Problem
from ojharness.problems.formats.statements.constraints import constraint_nodes, number_node
from ojharness.problems.formats.statements.tree import DocNode, Document, heading_node, text_node


def outline(problem: Problem) -> Document:
    blocks = []
    if problem.input:
        blocks += [heading_node("Input"), *_format_of(problem.input)]
    if output := [*(_format_of(problem.output) if problem.output else []), *_judging(problem)]:
        blocks += [heading_node("Interaction" if problem.interactor else "Output"), *output]
    return Document(DocNode("group", blocks))


def _sentence(text: str) -> DocNode:
    return DocNode("paragraph", [text_node(text)])


def _format_of(contract: Contract) -> list[DocNode]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in describe(contract):
        if line.startswith("  "):
            lines.append(line[2:])
        else:
            lines = sections[line.removesuffix(":")] = []
    blocks = []
    if "Header" in sections:
        blocks += [_sentence("It starts with:"), DocNode("listing", text="\n".join(sections["Header"]))]
    cases = [line for line in sections.get("Cases", []) if line != "one in each file"]
    if cases:
        blocks.append(_sentence(f"Test cases: {'; '.join(cases)}."))
    if "Lines" in sections:
        blocks.append(_sentence("The lines of each case are:" if cases else "The lines are:"))
        blocks.append(DocNode("listing", text="\n".join(sections["Lines"])))
    rules = [rule for rule in sections.get("Rules", []) if not rule.startswith("checked by ")]
    if constraints := [*sections.get("Values", []), *rules]:
        items = [DocNode("item", [DocNode("paragraph", constraint_nodes(one))]) for one in constraints]
        blocks.append(DocNode("bullets", items))
    return blocks


def _judging(problem: Problem) -> list[DocNode]:
    if problem.interactor:
        return [_sentence("Your program talks with the judge's. Flush the output after each line.")]
    if problem.checkers or problem.check_function:
        return [_sentence("A checker judges the output, so it need not match the sample's.")]
    blocks = []
    if tolerance := problem.comparison.tolerance:
        errors = [("an absolute", tolerance.absolute), ("a relative", tolerance.relative)]
        nodes: list[DocNode] = []
        for kind, bound in errors:
            if bound is not None:
                lead = " or" if nodes else "A number may have"
                nodes += [text_node(f"{lead} {kind} error of "), number_node(bound)]
        blocks.append(DocNode("paragraph", [*nodes, text_node(".")]))
    return blocks + [_sentence("Letter case does not matter.")] * problem.comparison.ignore_case
