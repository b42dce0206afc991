"""How statements word what an output may be: regular expressions for a sentence in lower case."""

_ERROR_KIND = r"(absolute|relative) (error|precision)|(絶対|相対)誤差|(绝对|相对)误差"
# With a small number in the same sentence, these state a tolerance.
ERROR_ALLOWED = (
    r"\berrors?\b|precision|accura|toleran",
    r"\b(answer|output|value|result)s?\b.{0,60}\b(differs?|deviates?|difference)\b.{0,50}\b(from|jury|judge)",
    r"\bdifference from the (\w+ )?(answer|value)|\bcorrect\b.*\b(absolute|relative) difference",
    r"\bwithin\b.{0,30}\b(of|from) the (\w+ )?(correct|exact|true|actual|judge|jury|answer|optimal)",
    r"\b(accepted|correct) if\b[^|]{0,120}\|[^|-]{1,20}-[^|]{1,20}\|",
    r"誤差|误差|精度|(答案|输出).{0,20}(相差|之差)|ジャッジ.{0,30}差|erreur|précision|погрешност|точност",
)
# Outside the Output part, such a sentence must also have one of these.
ABOUT_THE_ANSWER = (
    rf"^(?=.*({_ERROR_KIND})).*(answer|output|print|result|solution|accept|judge|allowed|[出正許允答输])",
    r"absolute or relative|relative or absolute",
    r"\b(your|the) (answer|output)s?\b.*\b(correct|accepted|error)|出力.*誤差|(答案|输出).*误差",
)
_ERROR = r"(errors?|precision|accuracy|tolerance)"
_NO_ANSWERS = r"(?!(answer|output|value|number|result|solution)s? )"
# With one of these, the error belongs to the problem's story, or is not allowed.
NOT_AN_ALLOWANCE = (
    rf"\b(of|all|those|among) (the )?(\w+ )?{_NO_ANSWERS}\w+s (whose|for which|(that|which) have)"
    rf" (\w+ ){{0,4}}{_ERROR}",
    r"\bno (\w+ )?(error|tolerance) is (allowed|accepted|permitted|tolerated)",
    r"\berror\b[^,;]*\bwould (exceed|be (too|larger|greater))",
)
# Where no sample's answer has a fraction, so does an error that selects what is counted.
COUNTS_BY_ERROR = (
    r"(?<!expected )(?<!average )\b(number of|how many|count|indices of) "
    r"(?!(\w+ )?(digit|decimal|place|second|minute|hour|day|met[er]|lit[er]))(\w+ ){0,2}\w+s"
    rf" (with|having|within|that|which|whose|where|in which|have)\b[^,;]*\b{_ERROR}",
    r"误差[^,。]*的[^,。]{0,8}(个数|数量)|誤差[^、,。]*の個数を",
)
# There, a sentence that `INSTRUCTS` must be `ABOUT_JUDGING` too.
INSTRUCTS = (r"\b(print|output|count|determine|report)\b",)
ABOUT_JUDGING = (
    r"\byour (\w+ )?(answer|output|solution|program|result)|\b(accepted|correct|judged?|jury|checked)\b",
    r"\b(should|must|may|can|allowed)\b|\baccura|\bprecision|digits after|\btolera",
    r"\b(with|within|up to) (\S+ ){0,6}errors?\b|\bwithin\b.*\b(of|from) the\b",
)
SURELY_AN_ERROR = (_ERROR_KIND,)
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

_PRINT = r"\b(print|output|display|write|return|report)(s|ed|ing|ted)?"
_ANY_CASE = r"\b(any|either|arbitrary) (letter |\(\w+ or \w+\) )?(case|register)"
ANY_CASE = (
    rf"\b(can|may|allowed to|free to) (be )?{_PRINT}\b.{{0,70}} in (an )?{_ANY_CASE}",
    r"\b(checker|judge|grader|output|answer) is (case[- ]insensitive|not case[- ]sensitive)",
    r"\byes\W{1,4}((or|and) \W?)?yes\b.*\b(recognized|accepted|considered)",
    r"(任意|任何)(的)?大小写|в любом регистре",
)
# These count only in the Output part.
ANY_CASE_IN_OUTPUT = (
    rf"{_ANY_CASE} \((upper|lower|small|capital)|\b(letters?|characters?) (can be |may be )?in {_ANY_CASE}",
    rf"\(in {_ANY_CASE}\)|\(in any case,|in any (register|letter case)|\bare case-insensitive",
    r"\(case[- ]insensitive\)|\bcase (of .{0,30})?(does not|doesn.t) matter|\bcase is ignored",
    rf"\b(can|may) {_PRINT} (each|every|the|all|any) letters? .{{0,30}}(upper|lower)",
    r"大小写不敏感|不区分大小写|大文字.?小文字.{0,6}(区別し(ない|ません)|問わない|問いません)",
)

_ANSWER = r"(answer|solution|output|way|sequence|construction|one)s?"
_ACCEPTED = r"(accepted|acceptable|(considered|judged|regarded|treated)( as| to be)? (correct|valid)|will do)"
_FINE = rf"(also |equally )?({_ACCEPTED}|(fine|ok|okay)\b(?! \w))"
_NO_MATTER = r"((does not|doesn.t|do not|don.t) (matter|care)|makes no difference|is irrelevant)"
_ANY = r"(out )?(just )?any"
_SEVERAL = r"\b(multiple|several|many|more than one|more than 1|various|not unique)"
_MAKE = rf"({_PRINT}|\bfind|\bconstruct|\bshow|\bgive)"
ANY_ANSWER = (
    rf"{_PRINT} {_ANY}( one)? (of (them|these|those)|such|valid|correct|optimal|suitable|{_ANSWER}\b)",
    rf"{_SEVERAL}\b.*({_PRINT}|find|choose) ({_ANY}(one)?|whichever|an arbitrary one)\b ?([.,;!)]|$)",
    rf"{_SEVERAL} (\w+ )?(answers|solutions|outputs)\b.*\b({_PRINT}|find|choose) any\b",
    rf"\bany (valid|correct|optimal|suitable|such|possible) (\w+ ){{1,3}}(is|are|will be|would be) {_FINE}",
    rf"\b(any|either)( one| answer| of (them|these|those|the two))? (is|are|will be|would be) {_FINE}",
    rf"\b(any|either)( \w+){{0,2}} will do ?([.,;!)]|$)|\bwhichever( \w+){{0,2}} (is|will be) {_FINE}",
    rf"{_NO_MATTER} (which|what) (\w+ ){{0,4}}(you {_PRINT}|is {_PRINT})",
    rf"\bwhich (\w+ ){{0,4}}(you|is) {_PRINT} ({_NO_MATTER}|is up to you)",
    rf"\ball (valid|correct|optimal|such) (\w+ ){{1,2}}(are|will be) {_FINE}",
    rf"\bany( one)? (of (them|these|those)|(such|valid|correct) {_ANSWER})\b.*({_ACCEPTED}|be {_PRINT})",
    rf"{_MAKE} (one|any|an example of) such\b",
    r"\b(exists?|possible|so)\W.{{0,20}}\bconstruct (one|an example)\b",
    rf"\b(your task is to|you (need|have|are asked|are required) to|help \w+( to)?|please) {_MAKE} any\b",
    rf"(^(\w+ ){{0,2}}\w+, |^|\b(asks? you|you want) to ){_MAKE} any (one |way|\w+ \w+ )",
    r"^construct such an? |^(construct an?|find an? (\w+ )?(way|sequence|permutation|pair|arrangement))\b.*"
    r"\b(satisf|consistent with|such that|does not exist)",
    r"(输出|给出)(其中的?)?(任意|任何|任)一|任意输出|输出任意",
    r"(どれ|いずれ|どちら|どの.{1,12})を出力しても|いずれか.{0,4}を出力(すれば|して(も|よ|良))",
    r"どれでも(よい|良い|構|かま)|выведите люб|n.importe (lequel|laquelle|quel)",
)
# These count only in the Output part.
ANY_IN_OUTPUT = (
    rf"{_PRINT} (out )?any\b(?! (extra|other|additional|more|spaces?|blank|leading|trailing|char|line|text))",
    rf"{_SEVERAL}\b.*\bany\b.*({_ACCEPTED}|be {_PRINT}|be chosen|is (fine|ok|allowed))",
    rf"{_SEVERAL}\b.*\b(find|choose|pick|select|give|use) any\b",
    rf"{_SEVERAL}\b.*{_PRINT}\b.*\bany( one)? of them",
    rf"{_SEVERAL}\b.*{_PRINT} (just |only )?one of them ?([.!]|$)",
    rf"\bany (\w+ ){{0,2}}{_ANSWER}\b.*{_ACCEPTED}",
    r"(-|—|\bis|\bof) any (suitable|valid|possible|such|set|(\w+ ){1,2}(satisfying|that satisf|such that))",
    r"\bin (any|(an )?arbitrary) order",
    rf"\border\b.{{0,50}}({_NO_MATTER}|is (not important|arbitrary|up to you))",
    rf"{_NO_MATTER} (about )?(in )?(which|what|the) order|{_NO_MATTER} which\b|\bin (whatever|either) order",
    rf"\bany (\w+ ){{1,2}}(that|which|satisfying|meeting|with)\b.*\b(is|are|will be) {_FINE}",
    r"\b(answer|output|result|you) (may|can) (be|choose|pick) (any one|either one|any of the)\b",
    rf"{_PRINT} (either( one)?|whichever( one)?( you \w+)?|an arbitrary one)( of them)? ?([.,;!)]|$)",
    rf"({_PRINT}|describing)\b.{{0,30}}\bone (of the )?(possible|valid|optimal|such)\b(?! (is|exists))",
    r"\b(break|resolve) (the |any )?ties (arbitrarily|in any)|\bties (\w+ ){1,3}(arbitrarily|in any way)",
    r"任意の.{1,12}が ?(accept|正解|正答)",
    r"\b(not|n.t) (have|need|required|necessary) to (minimi|maximi)[sz]e|no need to minimi[sz]e",
    r"special (judge|validator|checker)|\byou('ve| have)? (constructed|made up|chosen|came up with)",
    r"(任意|任何)的?(顺序|次序)输出|順番?は問(わない|いません)|任意の順番?で出力",
)
# For the whole Output part: a number of moves, and then so many moves, of which nothing singles one list out.
LIST_OF_MOVES = (
    r"\b(?P<count>[b-z])\b[^.]{0,60}\bnumber of (operations|moves|swaps|steps|actions)\b"
    r".*\b(next|following|then|followed by|second line)\b[^.]{0,40}\b(?P=count) (lines|integers|numbers)",
)
SINGLED_OUT = (r"lexicographic|\bunique",)
# Of a sample's answer. Where there is a tolerance, that is all that it means.
ANOTHER_ANSWER = (
    rf"\b(answer|solution|output|printing|outputting)s?\b.*\b(also (be )?|be also ){_ACCEPTED}",
)
# A sentence with one of these offers no choice, whatever else it says.
NO_CHOICE = (
    _ANY_CASE,
    *ANY_CASE,
    r"\b(error|precision|accuracy)\b|decimal (point|places)|number of digits|誤差|误差|桁|大小写",
    rf"(\bnot|n.t|never) {_PRINT} any|will not be accepted|{_PRINT} any letter",
    r"lexicographically (smallest|first|min)\w* (one|of them)",
    r"\b(if|whether) (any|either)( one)?( of (them|these|those))? (is|are)\b",
    r"\b(after|by|when|if) (\w+ing|you|he|she|they|we|it is possible to)\b[^,]*any order",
    r"\b(maximum|minimum|number of)\b[^,]*\b(that|which|can)\b[^,]*any order|any order you like",
    r"\b(maximum|minimum|number of)\b.*\bif\b.*(any|arbitrary) order",
)

INTERACTIVE = (
    r"\bthis (problem |task )?is an? (interactive|reactive) (\w+ )?(problem|task)",
    r"\bthis (problem|task) is interactive|\bflush (the |your |standard )+output|\bfflush\b",
    r"(?<!不)是一?道?交互(式问)?题|インタラクティブな?(問題|課題)です|リアクティブ(形式の)?問題|をフラッシュ",
    r"это интерактивная задача|probl[eè]me (est )?interactif",
)
