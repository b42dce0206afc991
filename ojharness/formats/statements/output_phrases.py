"""How statements word what an output may be: regular expressions for a sentence in lower case."""

ERROR_ALLOWED = (
    r"\berrors?\b|precis|accura|toleran|\bdiffer(s|ence)?\b|\bwithin\b|deviat|\bexact answer",
    r"誤差|误差|精度|相差|erreur|précision|погрешност|точност",
)
# Outside the Output part, a sentence about errors must also have one of these.
ABOUT_THE_ANSWER = (
    r"(absolute|relative) (error|precision)|\b(your|the) (answer|output)s?\b.*\b(correct|accepted|error)",
    r"(絶対|相対)誤差|(绝对|相对)误差|出力.*誤差|(答案|输出).*误差",
)
SURELY_AN_ERROR = (r"(absolute|relative) (error|precision)|(絶対|相対)誤差|(绝对|相对)误差",)
ABSOLUTE = (r"absol[ou]|絶対|绝对|абсолютн",)
RELATIVE = (r"relati[vf]|相対|相对|относительн",)
_PLACES = r"(?:decimal|(?:digits|signs|places) after)"
# The number of digits is in a group.
CORRECT_DIGITS = (
    rf"\b(?:correct|accurate|precise|accuracy|precision)\b[a-z ]{{0,24}}?(\d\d?) {_PLACES}",
    rf"(?:at least|not? less than) (\d\d?) (?:correct |exact )?{_PLACES}",
    r"(\d\d?) (?:correct|exact) (?:decimal|digits after)",
    r"精确到小数点后第? ?(\d\d?) ?位|至少(?:保留|输出)(?:小数点后)? ?(\d\d?) ?位",
    r"小数点以下 ?(\d\d?) ?桁以上",
)
ROUNDED = (r"\bround(ed)?\b|exactly|四舍五入|四捨五入",)

_PRINT = r"\b(print|output|display|write|return|report)(s|ed|ing)?"
_ANY_CASE = r"\b(any|either|arbitrary) (letter )?(case|register)"
ANY_CASE = (
    rf"\b(can|may|allowed to|free to) (be )?{_PRINT}\b.{{0,70}} in (an )?{_ANY_CASE}",
    r"\b(checker|judge|grader|output|answer) is (case[- ]insensitive|not case[- ]sensitive)",
    r"(任意|任何)(的)?大小写|в любом регистре",
)
ANY_CASE_IN_OUTPUT = (
    rf"{_ANY_CASE} \((upper|lower|small|capital)|\b(letters?|characters?) (can be |may be )?in {_ANY_CASE}",
    r"\(case[- ]insensitive\)|\bcase (of .{0,30})?(does not|doesn.t) matter|\bcase is ignored",
    rf"\b(can|may) {_PRINT} (each|every|the|all|any) letters? .{{0,30}}(upper|lower)",
    r"大小写不敏感|不区分大小写|大文字.?小文字.{0,6}(区別し(ない|ません)|問わない|問いません)",
)

_ANSWER = r"(answer|solution|output|way|sequence|construction|one)s?"
_ACCEPTED = (
    r"(accepted|acceptable|allowed|(considered|judged|regarded|treated)( as| to be)? (correct|valid)|will do)"
)
_ANY = r"(out )?(just )?any"
_SEVERAL = r"\b(multiple|several|many|more than one|more than 1|various)"
ANY_ANSWER = (
    rf"{_PRINT} {_ANY}( one)? (of (them|these|those)|such|valid|correct|optimal|suitable|{_ANSWER}\b)",
    rf"{_SEVERAL}\b.*({_PRINT}|find|choose) ({_ANY}(one)?|whichever|an arbitrary one)\b ?([.,!)]|$)",
    rf"{_SEVERAL} (\w+ )?(answers|solutions|outputs)\b.*\b({_PRINT}|find|choose) any\b",
    rf"\bany( one)? (of (them|these|those)|(such|valid|correct) {_ANSWER})\b.*({_ACCEPTED}|be {_PRINT})",
    rf"\b(answer|solution|output|printing|outputting)s?\b.*\b(also (be )?|be also ){_ACCEPTED}",
    r"(输出|给出)(其中的?)?(任意|任何|任)一|任意输出|输出任意",
    r"(どれ|いずれ|どちら|どの.{1,12})を出力しても|いずれか.{0,4}を出力(すれば|して(も|よ|良))|どれでも(よい|良い|構|かま)",
    r"выведите люб|n.importe (lequel|laquelle|quel)",
)
# These count only in the Output part.
ANY_IN_OUTPUT = (
    rf"{_PRINT} (out )?any\b(?! (extra|other|additional|more|spaces?|blank|leading|trailing|char|line|text))",
    rf"{_SEVERAL}\b.*\bany\b.*({_ACCEPTED}|be (printed|output|chosen)|is (fine|ok))",
    rf"{_SEVERAL}\b.*\b(find|choose|pick|select|give|use) any\b",
    rf"{_SEVERAL}\b.*{_PRINT} (just |only )?one of them ?([.!]|$)",
    rf"\bany (\w+ ){{0,2}}{_ANSWER}\b.*{_ACCEPTED}",
    rf"({_PRINT}|\bcan|\bmay|\blist(ed)?)\b.*\bin (any|(an )?arbitrary) order",
    r"\border\b.{0,50}((does not|doesn.t) matter|is (not important|arbitrary|irrelevant))",
    r"\b(not|n.t) (have|need|required|necessary) to (minimi|maximi)[sz]e",
    r"(任意|任何)(的)?(顺序|次序)|順番?は問(わない|いません)|任意の順",
)
# A sentence with one of these offers no choice, whatever else it says.
NO_CHOICE = (
    _ANY_CASE,
    r"\b(error|precision|accuracy)\b|decimal (point|places)|number of digits|誤差|误差|桁|大小写",
    rf"(\bnot|n.t|never) {_PRINT} any|will not be accepted",
    r"lexicographically (smallest|first|min)\w* (one|of them)",
)

INTERACTIVE = (
    r"\bthis (problem |task )?is an? (interactive|reactive) (problem|task)",
    r"\bthis (problem|task) is interactive",
    r"(?<!不)是一?道?交互(式问)?题|インタラクティブな?(問題|課題)です|リアクティブ(形式の)?問題",
    r"это интерактивная задача",
    r"probl[eè]me (est )?interactif",
)
