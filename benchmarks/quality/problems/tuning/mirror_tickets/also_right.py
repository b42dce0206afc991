import bisect


def count(x):
    total = 0
    for size in range(1, 20):
        half = (size + 1) // 2
        heads = range(10 ** (half - 1), 10**half)
        total += bisect.bisect_right(heads, x, key=lambda h, k=size // 2: int(str(h) + str(h)[:k][::-1]))
    return total


a, b = map(int, input().split())
print(count(b) - count(a - 1))
