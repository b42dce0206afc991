"""Knows of no numbers but 1 and 2."""

input()
numbers = input().split()
print(sum(times * (times - 1) // 2 for times in (numbers.count("1"), numbers.count("2"))))
