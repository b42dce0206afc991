"""The hint for a source that does not compile."""

import os
import re
import shlex
from pathlib import Path

from ojharness.execution.programs.families import endings_of, without_comments
from ojharness.execution.toolchains import readable_paths
from ojharness.judging.hints.active_code import main_text
from ojharness.model import Source

_OLD_DIALECT = "--lang cpp98 compiles as old judges did"
_HINTS = (
    (r"Mono\.CSharp\.InternalError", "Mono's compiler fails on some of C# 7, such as tuples in a lambda"),
    (
        r"\bgets\W+ was not declared|undeclared identifier 'gets'",
        f"gets is gone since C++14: use fgets; {_OLD_DIALECT}",
    ),
    (r"::main\W+ must return|'main' must return", "declare main as `int main`"),
    (
        r"undefined (?:reference to|symbol:) \W?main\b|`main` function not found|function main is undeclared"
        r"|does not contain a static `Main'|IO action \Wmain\W is not defined|runtime\.main_main",
        "the file has no `main` function: is it a library, or is `main` misspelled or inside an #if?",
    ),
    (
        r"reference to \W+\w+\W+ is ambiguous",
        f"a global has the name of something in std: rename it; {_OLD_DIALECT}",
    ),
    (r"Missing parentheses in call to 'print'", "this looks like Python 2, and the judge runs Python 3"),
    (
        r"(?:unrecognized command.line option|invalid value) \W\S*\+\+2b",
        "C++23 needs GCC 11 or clang 12: install one",
    ),
    (
        r"unresolved reference: readln",
        "readln needs Kotlin 1.6: install a newer kotlinc, or use readLine()!!",
    ),
)
_UNDECLARED = (
    r"[‘'](?:std::)?(\w+)[’'] (?:was not declared|is not a member of .std|undeclared|does not name a)"
    r"|[‘'](\w+)[’'] in namespace .std. does not name"
    r"|(?:undeclared identifier|template named|type name) [‘'](\w+)"
    r"|no member named '(\w+)' in namespace 'std'"
    r"|[‘']std::(?:__cxx11::)?(?:basic_)?(\w+)[^’'\n]*[’'] has (?:initializer but )?incomplete type"
    r"|instantiation of undefined template 'std::(?:basic_)?(\w+)|symbol:\s+(?:variable|class) (\w+)"
)
_C_HEADERS = {
    "stdio": "scanf printf getchar putchar puts fgets sscanf sprintf freopen stdin stdout EOF FILE",
    "string": "memset memcpy memmove memcmp strlen strcpy strncpy strcmp strncmp strcat strchr strstr strtok",
    "stdlib": "malloc calloc free qsort atoi atoll rand srand exit llabs",
    "math": "sqrt sqrtl pow fabs floor ceil round log log2 log10 exp sin cos tan acos asin "
    "atan atan2 hypot M_PI",
    "ctype": "isdigit isalpha isupper islower isspace toupper tolower",
    "limits": "INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN UINT_MAX",
    "stdint": "int32_t int64_t uint32_t uint64_t INT64_MAX",
    "assert": "assert",
    "time": "time clock",
}
_CPP_HEADERS = {
    "algorithm": "sort stable_sort reverse unique lower_bound upper_bound binary_search min max min_element "
    "max_element next_permutation prev_permutation nth_element fill count count_if find "
    "__gcd shuffle all_of any_of",
    "numeric": "accumulate iota gcd lcm partial_sum",
    "iostream": "cin cout cerr endl",
    "iomanip": "setprecision setw setfill",
    "sstream": "stringstream istringstream ostringstream",
    "fstream": "ifstream ofstream",
    "string": "string getline to_string stoi stoll",
    "queue": "queue priority_queue",
    "set": "set multiset",
    "map": "map multimap",
    "functional": "function greater",
    "utility": "pair make_pair swap",
    "limits": "numeric_limits",
    "random": "mt19937 mt19937_64 uniform_int_distribution",
    "tuple": "tuple tie make_tuple",
    **{
        name: name
        for name in [
            "vector",
            "deque",
            "stack",
            "list",
            "array",
            "bitset",
            "complex",
            "unordered_map",
            "unordered_set",
        ]
    },
}
_JAVA_PACKAGES = {
    "java.util": "Scanner Arrays Collections List ArrayList LinkedList Map HashMap TreeMap Set "
    "HashSet TreeSet Queue Deque ArrayDeque PriorityQueue Stack StringTokenizer Comparator Random",
    "java.io": "BufferedReader InputStreamReader PrintWriter BufferedWriter IOException StreamTokenizer",
    "java.math": "BigInteger BigDecimal",
}
_WINDOWS_ONLY = ("windows.h", "conio.h", "intrin.h", "stdafx.h", "pch.h", "tchar.h", "process.h", "io.h")


def compile_hint(source: Source, words: str) -> str:
    if missing := re.search(
        r"fatal error: '?([^\n']+?)(?:: No such file|: Permission denied|' file not found)", words
    ):
        return _missing_header_hint(source, missing[1])
    if package := re.search(
        r"error: package ([\w.]+) does not exist|cannot find package \"(\S+)\""
        r"|Could not find module \W([\w.]+)",
        words,
    ):
        return f"if {package[package.lastindex or 0]} is a library of yours, pass its folder with --include"
    text, names = without_comments(main_text(source)), list(map("".join, re.findall(_UNDECLARED, words)))
    for name in names:
        if re.search(rf"\bfor\s*\(\s*\w[\w\s]*\s(?:[^;]*,\s*)?{name}\s*=", text):
            return f"`{name}` is declared in a `for` and used after its loop: declare it earlier"
    known = next((hint for pattern, hint in _HINTS if re.search(pattern, words)), "")
    return known or next(filter(None, (_header_hint(source, text, name) for name in names[:1])), "")


def _header_hint(source: Source, text: str, name: str) -> str:
    """Only the first error is looked at: the others may follow from it."""
    if source.language.family == "java":
        return f"{name} needs `import {package}.*;`" if (package := _home_of(name, _JAVA_PACKAGES)) else ""
    is_c, c_header = endings_of(source.language) == (".c",), _home_of(name, _C_HEADERS)
    if is_c:
        header = "stdbool" if name in ("bool", "true", "false") else c_header
        return f"{name} needs its header: add #include <{header}.h>" if header else ""
    # A variable that was never declared may also be called `count` or `time`.
    is_used_so = name.isupper() or re.search(
        rf"\b{name}\b\s*(?:[(<]|>>|\w|::)|(?:<<|::)\s*{name}\b|[(,]\s*std", text
    )
    if not is_used_so or not (header := f"c{c_header}" if c_header else _home_of(name, _CPP_HEADERS)):
        return ""
    has_header = re.search(rf"#\s*include\s*<(?:{header}|bits/stdc\+\+\.h)>", main_text(source))
    lacks_std = not c_header and not re.search(rf"using\s+namespace\s+std\b|\bstd\s*::\s*{name}\b", text)
    if has_header:
        return f"{name} is in std: write std::{name}, or `using namespace std;`" if lacks_std else ""
    more = f"; {_OLD_DIALECT}" if c_header in ("stdio", "string") else f", and write std::{name}" * lacks_std
    return f"{name} needs its header: add #include <{header}>{more}"


def _home_of(name: str, homes: dict[str, str]) -> str:
    return next((home for home, names in homes.items() if name in names.split()), "")


def _missing_header_hint(source: Source, name: str) -> str:
    if name.lower() in _WINDOWS_ONLY:
        return f"{name} exists only on Windows: remove that line"
    if "\\" in name:
        return "write a header's path with /, as Linux needs it"
    if endings_of(source.language) == (".c",) and (name == "bits/stdc++.h" or name in _CPP_HEADERS):
        return f"{name} is a header of C++, and this is compiled as C: name the file .cpp"
    home = Path(source.path).parent
    for above in map(os.path.dirname, readable_paths(source.language)):
        if os.path.isfile(os.path.join(above, name)):
            return f"{name} starts one folder higher: pass --include {shlex.quote(above)}"
    for folder in (home, home / "..", home / "../.."):
        if os.path.isfile(path := folder / name) and (folder == home or not name.startswith(("/", ".."))):
            library = os.path.dirname(path) if name.startswith(("/", "..")) else folder
            return (
                f"the compiler was not shown {name}: pass --include {shlex.quote(os.path.normpath(library))}"
            )
    return f"there is no header {name} here: check its spelling, or pass its library's folder with --include"
