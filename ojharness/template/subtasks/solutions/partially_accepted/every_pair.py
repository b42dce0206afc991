"""Looks at every pair, which is quick enough only for short lists."""

from itertools import combinations

input()
print(sum(first == second for first, second in combinations(input().split(), 2)))
