"""A contract as readable lines."""

from ojharness.contract.tree import (
    Array,
    Choices,
    Conditional,
    Contract,
    Decimals,
    Domain,
    Expr,
    Field,
    Frame,
    Item,
    Line,
    Part,
    Repeat,
    Strings,
    Tagged,
    Word,
    descend,
)


def describe(contract: Contract) -> list[str]:
    """The framing, then the layout, the domains and the rules, each under a heading."""
    names: dict[str, dict[str, None]] = {}
    rules: list[str] = []
    for node in descend(contract.body):
        if isinstance(node, Field | Array):
            names.setdefault(describe_domain(node.domain), {})[node.name] = None
        if isinstance(node, Array | Repeat):
            rules += [rule.text for rule in node.rules]
        if isinstance(node, Line | Repeat):
            rules += [condition.text for condition in node.conditions]
    if contract.check:
        rules.append(f"checked by {contract.check.text()}")
    sections = {
        "Cases": _framing(contract.frame),
        "Lines": _layout(contract.body),
        "Values": [f"{' '.join(sharing)}: {domain}" for domain, sharing in names.items()],
        "Rules": list(dict.fromkeys(rules)),
    }
    if not contract.has_layout:
        return []
    return [line for title, lines in sections.items() if lines for line in [f"{title}:", *_indent(lines)]]


def describe_domain(domain: Domain) -> str:
    if isinstance(domain, Choices):
        return " | ".join(map(str, domain.options))
    span = _span(domain.low, domain.high)
    if isinstance(domain, Strings):
        spaces = " and spaces" if " " in domain.alphabet else ""
        return f'{span} characters from "{domain.spelling}"{spaces}'
    if isinstance(domain, Decimals):
        least, most = domain.min_places, domain.max_places
        return f"{span}, decimal places: {most if least == most else f'{least}..{most}'}"
    return span


def _span(low: Expr, high: Expr) -> str:
    return low.text if low == high else f"{low.text}..{high.text}"


def _indent(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _framing(frame: Frame) -> list[str]:
    least, most = frame.min_cases, frame.max_cases
    count = (
        f"{least:,} or more" if most is None else f"{most:,}" if least == most else f"{least:,} to {most:,}"
    )
    lines = {
        "single": ["one in each file"],
        "counted": [f"{count}, with their number on the first line"],
        "closed": [f"{count}, then the line '{frame.closing}'"],
        "eof": [f"{count}, up to the end of the file"],
        "answers": [],
    }[frame.kind]
    if frame.label:
        place = "on a line of its own" if frame.label.own_line else "in front of its first line"
        lines.append(f"each has '{frame.label.before}k{frame.label.after}' {place}")
    if frame.blank_line:
        lines.append(f"a blank line {frame.blank_line} {'them' if frame.blank_line == 'between' else 'each'}")
    return lines + [f"the total of {total.term.text} is at most {total.limit:,}" for total in frame.totals]


def _layout(items: tuple[Item, ...]) -> list[str]:
    lines: list[str] = []
    for item in items:
        if isinstance(item, Line):
            lines.append(describe_line(item) or "(a blank line)")
        elif isinstance(item, Tagged):
            lines += [f"{tag} {describe_line(item.variant(tag))}".rstrip() for tag in item.tags.options]
        else:
            head = (
                f"if {item.condition.text}"
                if isinstance(item, Conditional)
                else f"{item.name}[{item.count.text}]"
            )
            body = _layout(item.body)
            tail = ", each one of" if isinstance(item.body[0], Tagged) else ""
            lines += [f"{head}: {body[0]}"] if len(body) == 1 else [f"{head}{tail}:", *_indent(body)]
    return lines


def describe_line(line: Line) -> str:
    return " ".join(map(_part, line.parts))


def _part(part: Part) -> str:
    if isinstance(part, Word):
        return f"'{part.text}'"
    return part.name if isinstance(part, Field) else f"{part.name}[{part.count.text}]"
