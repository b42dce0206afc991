n = 70000
print(n, 1)
print(*[1] * n)
print(1, n)
