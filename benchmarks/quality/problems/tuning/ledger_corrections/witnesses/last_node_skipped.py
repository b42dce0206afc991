n = 200000
print(n, 1)
print(*[1] * n)
print(1, 0, n)
