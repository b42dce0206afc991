def check(given, output, answer):
    """Accept any K different weights with the right sum, and -1 where the answer is -1."""
    try:
        chosen = [int(token) for token in output.split()]
    except ValueError:
        return "the output holds something other than integers"
    n, k, s = map(int, given.split())
    if chosen == [-1]:
        return None if answer.split() == ["-1"] else "a choice exists"
    if len(chosen) != k or len(set(chosen)) != k:
        return f"expected {k} different weights"
    if min(chosen) < 1 or max(chosen) > n:
        return f"a weight is not in 1..{n}"
    if sum(chosen) != s:
        return f"the weights add up to {sum(chosen)}, not {s}"
    return None
