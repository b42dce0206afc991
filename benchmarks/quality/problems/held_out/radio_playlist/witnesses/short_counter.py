n = 100000
print(1)
print(n, 1)
print(*[1] * n)
