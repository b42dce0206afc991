# precision: counts digits with log10, which rounds up just below a large power of ten
import math


def count(x):
    if x == 0:
        return 0
    size = int(math.log10(x)) + 1
    total = sum(9 * 10 ** ((k - 1) // 2) for k in range(1, size))
    half = (size + 1) // 2
    head = str(x // 10 ** (size - half))
    total += int(head) - 10 ** (half - 1)
    if int(head + head[: size // 2][::-1]) <= x:
        total += 1
    return total


a, b = map(int, input().split())
print(count(b) - count(a - 1))
