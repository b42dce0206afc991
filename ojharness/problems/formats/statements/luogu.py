"""Reads the statement that a page of Luogu holds as JSON, with Markdown in its fields."""

import re
from urllib.parse import unquote

import msgspec
from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from ojharness.problems.formats.statements.assembly import Manuscript
from ojharness.problems.formats.statements.markdown import read_markdown
from ojharness.problems.formats.statements.pieces import Piece, pieces_of

_OLDER_SCRIPT = re.compile(r'_feInjection\s*=\s*JSON\.parse\(decodeURIComponent\("([^"]*)"')


class _Content(Struct, rename="camel"):
    """The parts of a statement. Older pages spell two of them otherwise."""

    background: str | None = None
    description: str | None = None
    format_i: str | None = None
    format_o: str | None = None
    input_format: str | None = None
    output_format: str | None = None
    hint: str | None = None


class _Limits(Struct):
    """One entry for each test, in milliseconds and KiB."""

    time: list[int] = []
    memory: list[int] = []


class _Problem(_Content):
    """Newer pages hold the parts in `content` or `contenu`, and older ones beside the samples."""

    title: str = ""
    name: str = ""
    content: _Content | None = None
    contenu: _Content | None = None
    samples: list[tuple[str, str]] = []
    limits: _Limits | None = None


class _Data(Struct):
    """What a page is about."""

    problem: _Problem


class _Context(Struct, rename="camel"):
    """The JSON of a page."""

    data: _Data | None = None
    current_data: _Data | None = None


def luogu_statement(page: LexborHTMLParser) -> Manuscript | None:
    """None for any other page."""
    problem = _problem_in(page)
    if problem is None:
        return None
    content = problem.content or problem.contenu or problem
    parts = {
        "题目背景": content.background,
        "题目描述": content.description,
        "输入格式": content.format_i or content.input_format,
        "输出格式": content.format_o or content.output_format,
        "说明/提示": content.hint,
    }
    pieces = []
    for heading, text in parts.items():
        document = read_markdown(text or "", has_title=False, has_html=True)
        pieces += [Piece("heading", heading), *pieces_of(document.body.children)]
    limits = problem.limits or _Limits()
    margin = (
        f"time limit: {max(limits.time, default=0)} ms\nmemory limit: {max(limits.memory, default=0)} KiB"
    )
    return Manuscript(pieces, problem.title or problem.name, margin, tuple(problem.samples))


def _problem_in(page: LexborHTMLParser) -> _Problem | None:
    for script in page.css("script"):
        older = _OLDER_SCRIPT.search(script.text())
        if older or script.id == "lentille-context":
            try:
                context = msgspec.json.decode(unquote(older[1]) if older else script.text(), type=_Context)
            except msgspec.DecodeError:
                continue
            if data := context.data or context.current_data:
                return data.problem
    return None
