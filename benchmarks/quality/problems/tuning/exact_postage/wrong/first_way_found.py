# logic: tries large stamps first and keeps the first way that works
from functools import cache

n, total = map(int, input().split())
stamps = sorted(map(int, input().split()), reverse=True)


@cache
def pay(i, left):
    if i == n - 1:
        return None if left % stamps[i] else left // stamps[i]
    for count in range(left // stamps[i], -1, -1):
        rest = pay(i + 1, left - count * stamps[i])
        if rest is not None:
            return count + rest
    return None


print(pay(0, total))
