def legal(case):
    """Refuse a town that is not strongly connected."""
    for tail, head in (("a", "b"), ("b", "a")):
        onward = [[] for _ in range(case["n"] + 1)]
        for street in case["streets"]:
            onward[street[tail]].append(street[head])
        seen = {1}
        stack = [1]
        while stack:
            for junction in onward[stack.pop()]:
                if junction not in seen:
                    seen.add(junction)
                    stack.append(junction)
        if len(seen) < case["n"]:
            return "some junction cannot be reached from another"
    return None
