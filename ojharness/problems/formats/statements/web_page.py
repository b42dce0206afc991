"""Finds the statement in a page as a browser saves it, among the site's navigation and scripts."""

import re

from selectolax.lexbor import LexborHTMLParser

from ojharness.problems.formats.statements.assembly import Manuscript
from ojharness.problems.formats.statements.html import nodes_in
from ojharness.problems.formats.statements.luogu import luogu_statement
from ojharness.problems.formats.statements.parts import role_of
from ojharness.problems.formats.statements.pieces import pieces_of, plain_characters

# Where the sites keep the statement. The first that a page has counts, and else all of the page.
_PLACES = (
    "#task-statement .lang-en:has(h3), body > .lang-en",  # AtCoder, with a Japanese half beside it
    "#task-statement",
    ".problem-statement",  # Codeforces
    ".problembody",  # Kattis
    ".content > .md",  # CSES
    "td:has(> .ptt)",  # POJ
)
_TITLES = (".header > .title", "span.h2", ".title-block h1", ".ptt", "h1.book-page-heading", "h1", "title")
# Where they keep the limits, if that is not within the statement's text.
_MARGINS = (
    ".problem-statement > .header > div, .task-constraints li, p:has(+ #task-statement), .metadata-grid"
)


def read_page(text: str) -> Manuscript:
    page = LexborHTMLParser(text)
    if manuscript := luogu_statement(page):
        return manuscript
    places = next(filter(None, map(page.css, _PLACES)), [page.body] if page.body else [])
    nodes = [
        node for place in places for node in nodes_in(place, needs_three_dollars=_is_of_codeforces(page))
    ]
    return Manuscript(list(pieces_of(nodes)), _title(page), _margin(page))


def _is_of_codeforces(page: LexborHTMLParser) -> bool:
    return page.css_first(".problem-statement > .header") is not None


def _title(page: LexborHTMLParser) -> str:
    for element in filter(None, map(page.css_first, _TITLES)):
        own_text = element.text(deep=False, separator=" ")  # Without the links beside it.
        title = " ".join(plain_characters(own_text.strip() or element.text()).split())
        if title and not role_of(title):
            return title
    return ""


def _margin(page: LexborHTMLParser) -> str:
    """Each line holds a label and its value. A field for a password shows what a login page is."""
    elements = page.css(_MARGINS) or page.css("aside, [class*=sidebar], noscript")
    lines = [" ".join(plain_characters(one.text(separator=" ")).split()) for one in elements]
    labelled = re.sub(r"(?i)(?:cpu )?(time|memory) limit(?= \d)", r"\n\g<0>", "\n".join(lines))
    return labelled + "\npassword" * bool(page.css_first("input[type=password]"))
