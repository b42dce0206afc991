"""A brute force: add up every stretch."""

from itertools import accumulate

for _ in range(int(input())):
    n = int(input())
    numbers = list(map(int, input().split()))
    print(max(max(accumulate(numbers[start:])) for start in range(n)))
