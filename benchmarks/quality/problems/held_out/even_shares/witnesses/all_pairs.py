n = 200000
print(n, 7)
print(*range(n))
