n = 70000
print(1)
print(n)
print(*range(1, n + 1))
