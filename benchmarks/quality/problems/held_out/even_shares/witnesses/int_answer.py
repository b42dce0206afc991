n = 100000
print(n, 2)
print(*[2] * n)
