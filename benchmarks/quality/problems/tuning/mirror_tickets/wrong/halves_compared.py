# logic: compares the first half with the reversed second half, not the mirror image with x
def count(x):
    if x == 0:
        return 0
    size = len(str(x))
    total = sum(9 * 10 ** ((k - 1) // 2) for k in range(1, size))
    half = (size + 1) // 2
    head = str(x // 10 ** (size - half))
    total += int(head) - 10 ** (half - 1)
    if head <= str(x)[::-1][:half]:
        total += 1
    return total


a, b = map(int, input().split())
print(count(b) - count(a - 1))
