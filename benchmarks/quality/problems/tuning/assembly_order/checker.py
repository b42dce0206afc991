def check(given, output, answer):
    """Accept any order of all the steps that obeys the notes."""
    try:
        order = [int(token) for token in output.split()]
    except ValueError:
        return "the output holds something other than integers"
    n, m, *ends = map(int, given.split())
    if sorted(order) != list(range(1, n + 1)):
        return "the output does not hold each step once"
    place = {step: i for i, step in enumerate(order)}
    for i in range(m):
        a, b = ends[2 * i], ends[2 * i + 1]
        if place[a] > place[b]:
            return f"step {a} must come before step {b}"
    return None
