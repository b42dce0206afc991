"""The names that a called file may use without importing them, as on LeetCode."""

import re

# Each module's own name is one of them too. None hides a built-in name, as `math.pow` would.
_BY_MODULE = {
    "bisect": "bisect_left bisect_right insort insort_left insort_right",
    "collections": "ChainMap Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "datetime": "date timedelta",
    "functools": "cache cached_property cmp_to_key lru_cache partial reduce total_ordering wraps",
    "heapq": "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
    "io": "StringIO",
    "itertools": (
        "accumulate batched chain combinations combinations_with_replacement compress count cycle dropwhile "
        "filterfalse groupby islice pairwise permutations product repeat starmap takewhile tee zip_longest"
    ),
    "json": "dumps loads",
    "math": (
        "acos asin atan atan2 cbrt ceil comb copysign cos degrees dist e exp fabs factorial floor fmod fsum "
        "gcd hypot inf isclose isfinite isinf isnan isqrt lcm log log10 log2 modf nan perm pi prod radians "
        "sin sqrt tan trunc"
    ),
    "operator": (
        "add and_ attrgetter concat contains countOf eq floordiv ge getitem gt iadd iand ior itemgetter ixor "
        "le lshift lt mod mul ne neg not_ or_ rshift sub truediv xor"
    ),
    "random": "choice choices getrandbits randint randrange sample shuffle uniform",
    "re": "findall finditer fullmatch match search",
    "statistics": "mean median median_high median_low mode multimode",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits hexdigits punctuation whitespace",
    "sys": "maxsize setrecursionlimit",
    "typing": (
        "Any Callable Collection DefaultDict Deque Dict Final FrozenSet Generator Generic Hashable Iterable "
        "Iterator List Literal Mapping MutableMapping MutableSequence NamedTuple NoReturn Optional Self "
        "Sequence Set Tuple Type TypeVar Union"
    ),
}
_MODULE_OF = {name: module for module, names in _BY_MODULE.items() for name in (module, *names.split())}
_NAME = re.compile(r"(?<![\w.])[A-Za-z]\w*+")


def usual_names_in(code: str) -> dict[str, list[str]]:
    """Those that some code mentions, by their modules."""
    found: dict[str, list[str]] = {}
    for name in sorted({word[0] for word in _NAME.finditer(code) if word[0] in _MODULE_OF}):
        found.setdefault(_MODULE_OF[name], []).append(name)
    return found
