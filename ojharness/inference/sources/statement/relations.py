"""Reading the relations of a sentence, and the quantities that it puts in words, such as "the sum of n"."""

import re
from functools import partial

from ojharness.inference.sources.statement.arithmetic import NotUnderstood
from ojharness.inference.sources.statement.chains import collapsed, links_of
from ojharness.inference.sources.statement.clause import Clause, Taken
from ojharness.inference.sources.statement.conditions import resolved
from ojharness.inference.sources.statement.formulas import (
    Chain,
    base_of,
    is_constant,
    subscripts_of,
    variables_in,
)
from ojharness.inference.sources.statement.phrases import QUANTITIES, Saying, cue
from ojharness.inference.sources.statement.scope import folded
from ojharness.inference.sources.statement.sentences import LITERAL, NUMBER, RELATION
from ojharness.inference.terms import Call, Name, Term, call, names_in

_THEN = "then|either|at least one of the following holds :"
_CONDITIONAL = Saying(
    rf"\b(?:if|when) (?P<when>{RELATION}(?: and {RELATION})*)(?: holds)?(?: ,)?(?: (?:{_THEN}))*"
    rf" (?P<then>{RELATION}(?:(?: ,)?(?: or| and)? {RELATION})*)"
    rf"|(?P<so>{RELATION})(?: ,| \()? (?:if|when) (?P<given>{RELATION})(?= \)|$)"
)
_MORE_OPTIONS = Saying(
    rf"(?P<relation>{RELATION})(?P<more>(?:(?: ,| or| , or) (?:{NUMBER}|{LITERAL}))+)(?! [a-z]+s\b)"
)
_EITHER = Saying(
    rf"{RELATION}(?:(?: , {RELATION})*(?: ,)? (?:or|または|或者?) {RELATION})+"
    rf"|at least one of (?:the following holds : )?{RELATION}(?:(?: ,| and| , and) {RELATION})+"
)
# As in "the sum of $n <= 10^5$", where the formula has taken the name out of its phrase.
_QUANTITY_BEFORE = re.compile(r"\b(?P<kind>sum|product) of (?:the |all |values |of )*$")
_TAG_NAMES = ("t", "tp", "op", "opt", "type", "typ", "c", "q", "com")
_ORDERS = {"<", "<=", ">", ">=", "in"}


def read_quantities(clause: Clause) -> bool:
    """Put a formula in place of each quantity. Says whether the sentence is about all cases together."""
    is_over_cases = bool(cue("over_cases").search(clause.text))
    for kind, saying in ((kind, one) for kind, sayings in QUANTITIES.items() for one in sayings):
        for match in reversed(list(saying.matches(clause.text))):
            written = match.groupdict().get("x") or ""
            unnamed = clause.subjects.unnamed_numbers if kind == "sum" else clause.subjects.unnamed_words
            terms = collapsed(clause.sentence.terms_in(written)) or unnamed()
            if clause.scope.slots(terms):
                char = clause.sentence.stand_in(_quantities(clause, kind, terms, is_over_cases))
                clause.text = clause.text[: match.start()] + char + clause.text[match.end() :]
    clause.remove([match.span() for match in cue("over_cases").finditer(clause.text)])
    return is_over_cases


def _quantities(clause: Clause, kind: str, terms: list[Term], is_over_cases: bool) -> list[Term]:
    adding = "total" if is_over_cases else "sum"
    if kind == "len":
        return [call("len", one) for one in terms]
    if kind == "sum of lengths":
        return [call(adding, folded("+", [call("len", one) for one in terms]))]
    if kind != "sum":
        return [Call(kind, tuple(terms))]
    is_listed = any(clause.samples.positions[slot].lists for slot in clause.scope.slots(terms))
    if is_over_cases and (is_listed or re.search(r"\b(?:sums|do not|don't|each|both)\b", clause.text)):
        return [call(adding, one) for one in terms]
    if is_listed:
        return [folded("+", [call("sum", one) for one in terms])]
    return [call(adding, folded("+", terms)) if is_over_cases or len(terms) == 1 else folded("+", terms)]


def read_relations(clause: Clause, *, is_over_cases: bool) -> None:
    """Take out of a clause each formula that is a constraint, alone or joined by "if" or "or"."""
    formulas = clause.sentence.formulas
    relations = list(re.finditer(RELATION, clause.text))
    indices = {
        name
        for chain in formulas.values()
        for whole in chain.terms
        for variable in variables_in(whole)
        for subscript in subscripts_of(variable)
        for name in names_in(subscript)
    }
    quantifiers = [one for one in relations if _is_quantifier(clause, formulas[one[0]], indices)]
    is_off_diagonal = any(formulas[one[0]].relations == ("!=",) for one in quantifiers)
    clause.remove([one.span() for one in quantifiers])
    clause.read_each([_CONDITIONAL], partial(_conditional, clause), kind="formula")
    clause.read_each([_MORE_OPTIONS], partial(_more_options, clause), kind="formula")
    clause.read_each([_EITHER], partial(_either, clause), kind="formula")
    spans = []
    for match in re.finditer(RELATION, clause.text):
        if not _is_constraint(clause, formulas[match[0]], match.start()):
            continue
        if clause.is_alternative(match):
            clause.has_failed = True
        else:
            _take(clause, formulas[match[0]], match.start(), is_over_cases, is_off_diagonal)
            spans.append(match.span())
    clause.remove(spans)


def _is_quantifier(clause: Clause, chain: Chain, indices: set[str]) -> bool:
    """Whether a chain only says which elements are meant, as `1 <= i <= n` and `i != j` do.

    `indices` are the names that the sentence has in subscripts.
    """
    inner = [one for group in chain.groups[1:-1] or chain.groups[:1] for one in group]
    variables = [one for whole in inner for one in variables_in(whole)]
    are_indices = all(base_of(one) in {"i", "j", *indices} for one in variables)
    return bool(variables) and are_indices and not any(map(clause.scope.is_read, variables))


def _is_about_tags(clause: Clause, link: Term) -> bool:
    """Whether it bounds only a name such as `t` or `type`, where a line begins with its kind."""
    unread = [base_of(one).lower() for one in variables_in(link) if not clause.scope.is_read(one)]
    has_kinds = any(one.tag for one in clause.scope.names.declared)
    return has_kinds and not clause.scope.slots([link]) and len(unread) == 1 and unread[0] in _TAG_NAMES


def _is_range(chain: Chain) -> bool:
    return set(chain.relations) <= _ORDERS and (len(chain.relations) > 1 or "in" in chain.relations)


def _is_constraint(clause: Clause, chain: Chain, position: int) -> bool:
    """Whether a chain constrains the input. In a description, "if t = 1" does not."""
    before = clause.text[:position]
    is_bracketed = before.count("(") > before.count(")")
    if clause.is_claimed(position):
        return True
    if not clause.scope.slots(chain.terms):
        return _is_range(chain) and is_bracketed and clause.sentence.part == "input"
    if _is_range(chain):
        return True
    return not clause.is_qualified(position) and (is_bracketed or "==" not in chain.relations)


def _take(clause: Clause, chain: Chain, position: int, is_over_cases: bool, is_off_diagonal: bool) -> None:
    """Add the links of a chain to the clause's conditions, and note any that is not understood."""
    is_safe = _is_range(chain) or not clause.is_qualified(position)
    if quantity := _QUANTITY_BEFORE.search(clause.text, 0, position):
        if quantity["kind"] != "sum" or len(chain.relations) > 1:
            clause.has_failed = True
            return
        chain = chain._replace(groups=(tuple(call("sum", one) for one in chain.groups[0]), chain.groups[1]))
    try:
        links = list(links_of(chain, clause.scope.is_read))
    except NotUnderstood:
        links, clause.has_failed = [], True
    for link in links:
        try:
            conditions = resolved(clause.scope, _as_total(link) if is_over_cases else link)
        except NotUnderstood:
            clause.has_failed |= not _is_about_tags(clause, link)
            continue
        if is_off_diagonal:
            conditions = [_off_the_diagonal(clause, one) for one in conditions]
        clause.taken += [Taken(one, True, is_safe) for one in conditions]


def _as_total(link: Term) -> Term:
    match link:
        case Call(sign, (Call("sum", amount), limit)):
            return call(sign, Call("total", amount), limit)
    return link


def _off_the_diagonal(clause: Clause, condition: Term) -> Term:
    """Exempt a grid's diagonal from a bound that is given for `i != j`, if the samples need it."""
    positions = clause.samples.positions
    for slot in names_in(condition):
        if slot in positions and len(positions[slot].lists) == 2 and not clause.samples.satisfy(condition):
            row, column = (call("index", Name(one.name)) for one in positions[slot].lists)
            return call("or", call("==", row, column), condition)
    return condition


def _as_one(clause: Clause, text: str) -> Term:
    """All the relations in a piece of the text, as one condition in the statement's names."""
    chains = [clause.sentence.formulas[char] for char in re.findall(RELATION, text)]
    parts = [_joined("and", list(links_of(chain, clause.scope.is_read))) for chain in chains]
    return _joined("or" if re.search("or|least|または|或", text) else "and", parts)


def _joined(connective: str, parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Call(connective, tuple(parts))


def _conditional(clause: Clause, match: re.Match[str]) -> list[Term]:
    when = _as_one(clause, match["when"] or match["given"])
    then = _as_one(clause, match["then"] or match["so"])
    return clause.resolved([call("or", call("not", when), then)])


def _either(clause: Clause, match: re.Match[str]) -> list[Term] | None:
    if not clause.is_constraint and clause.is_qualified(match.start()):
        return None
    return clause.resolved([_as_one(clause, match[0])])


def _more_options(clause: Clause, match: re.Match[str]) -> list[Term] | None:
    """Read a choice such as `t = 1 or 2`."""
    chain = clause.sentence.formulas[match["relation"]]
    if chain.relations != ("==",) or not all(map(is_constant, chain.groups[1])):
        return None
    options = Call("set", (*chain.groups[1], *clause.sentence.terms_in(match["more"])))
    choices = [call("in", one, options) for one in collapsed(chain.groups[0])]
    return clause.resolved(one for one in choices if not _is_about_tags(clause, one))
