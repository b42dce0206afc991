"""The right solution. It gives the answers to the tests."""

n = int(input())
print(n)
