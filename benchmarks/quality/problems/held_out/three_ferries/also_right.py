from math import gcd


def covered(n, periods):
    if not periods or n == 0:
        return 0
    first, rest = periods[0], periods[1:]
    shared = covered(n // first, [p // gcd(p, first) for p in rest])
    return n // first + covered(n, rest) - shared


n, *periods = map(int, input().split())
print(covered(n, periods))
