# edge: leaves out the first ticket when it is a palindrome above 1
def count(x):
    if x == 0:
        return 0
    size = len(str(x))
    total = sum(9 * 10 ** ((k - 1) // 2) for k in range(1, size))
    half = (size + 1) // 2
    head = str(x // 10 ** (size - half))
    total += int(head) - 10 ** (half - 1)
    if int(head + head[: size // 2][::-1]) <= x:
        total += 1
    return total


a, b = map(int, input().split())
print(count(b) - count(a) if a > 1 else count(b))
