"""Recognises the headings of a statement's parts and samples, as the judges of many countries word them."""

import re
from functools import cache
from typing import Literal, cast

from ojharness.model import Part
from ojharness.problems.formats.statements.headings import part_named

# Beside the parts: the heading of all samples, those of one sample's halves, and that of a site's own matter.
Role = Literal[Part, "examples", "sample_input", "sample_output", "other"]

_LONGEST = 60
# Regular expressions for a whole heading, in lower case and without its number. The first that fits counts.
_HEADINGS: dict[Role, tuple[str, ...]] = {
    "sample_input": (
        r"(sa[mp]+le|example|test) ?inputs?|inputs? (example|sample)s?",
        r"入力例|サンプル入力|入力サンプル|输入样例|样例输入|輸入範例|範例輸入|예제 입력",
        r"exemple d.entrée|entrée d.exemple|пример (ввода|входных данных)|(ex|ej)emplos? de entrada",
    ),
    "sample_output": (
        r"(sa[mp]+le|example|expected|test) ?out?puts?( for( the)?( sample)? input)?",
        r"outputs? (example|sample)s?",
        r"out?puts? (for|of|to|corresponding to)( the)? (sa[mp]+le|example)( ?inputs?)?",
        r"(入力例 ?に対する)?出力例|サンプル出力|出力サンプル|输出样例|样例输出|輸出範例|範例輸出|예제 출력",
        r"exemple de sortie|sortie d.exemple|пример (вывода|выходных данных)|(ex|ej)emplos? de sa(í|li)da",
    ),
    "examples": (
        r"(sample|example)s?( (tests?|test ?cases?|cases?|interactions?|input ?(and|/|&) ?output|i/o))?",
        r"入出力の?例|サンプル|例|输入输出样例|样例组?|示例|範例|예제",
    ),
    "input": (
        r"(the )?inputs?( (format|specifications?|description|data|section|file))?",
        r"入力(形式|フォーマット)?|输入(格式|描述|说明)?|輸入(格式|說明)?|입력",
        r"входные данные|формат (ввода|входных данных|входного файла)|format d.entrée|formato de entrada",
    ),
    "output": (
        r"(the )?out?puts?( (format|specifications?|description|data|section|file))?",
        r"出力(形式|フォーマット)?|输出(格式|描述|说明)?|輸出(格式|說明)?|출력",
        r"выходные данные|формат (вывода|выходных данных|выходного файла)",
        r"format de sortie|formato de sa(í|li)da",
    ),
    "constraints": (
        r"(input )?(constr[a-z]{1,3}nts?|limits|limitations|restrictions|bounds)",
        r"data (range|limits|constraints)",
        r"(入力の?)?(制約|制限)(条件)?|数据(范围|规模)([与及和](约定|提示|范围|限制|说明))?",
        r"限制(与约定)?|约束(条件)?|제한",
    ),
    "interaction": (
        r"interaction( (protocol|format))?|interactivity|протокол взаимодействия|交互(格式|方式|协议)",
    ),
    "scoring": (
        r"(partial|sub) ?(scores?|points|credits?)|subtasks?( [(\[].*)?|grading|test groups",
        r"部分点|小課題( ?[(\[].*)?|採点(基準|方式)|配点|子任务|评分(方式|标准)|подзадачи|서브태스크",
    ),
    "notes": (
        r"hints?|notices?|remarks?|notes? on .*|(sample|example)s? (explanation|description|note)s?",
        r"注意|補足|注記|ヒント|解説|说明 ?/ ?提示|提示(说明)?",
        r"(输入输出)?(样例|示例) ?(解释|说明)|примечания|힌트|노트",
    ),
    "story": (
        r"(problem|task)( (statement|description|setting))?|statement|description|story|background|legend",
        r"問題文?|課題|物語|背景|题目(描述|背景|大意)|问题描述|题意(翻译)?|描述|условие|문제",
    ),
    "other": (r"source|references?|author|editorial|discussion|comments|tags|来源|出典|출처",),
}
_NUMBER = re.compile(r"(?<![a-z])no\.? ?\d+|[#№]? ?\d+")
_BUTTON = re.compile(r"\s*(copy|copied!?|复制|コピー|скопировать|복사)$")


def role_of(heading: str) -> Role | None:
    """What a heading opens, or None if it is none of the usual ones."""
    if len(heading) > _LONGEST:
        return None
    words = _BUTTON.sub("", re.sub(r"[$`*]", "", heading).casefold().strip())
    words = " ".join(_NUMBER.sub(" ", words).split()).strip(" :.-=【】")
    if words[:1] + words[-1:] in ("[]", "()", "<>"):
        words = words[1:-1].strip()
    if match := _any_heading().fullmatch(words):
        return cast(Role, match.lastgroup)
    part = part_named(words) if words else ""
    return None if part in ("", "figure", "table") else cast(Role, part)


def is_button(line: str) -> bool:
    """Whether a line is the label of a sample's Copy button."""
    return _BUTTON.fullmatch(line.casefold().strip()) is not None


@cache
def _any_heading() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{role}>{'|'.join(forms)})" for role, forms in _HEADINGS.items()))
