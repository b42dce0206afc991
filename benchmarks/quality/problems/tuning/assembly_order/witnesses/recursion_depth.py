n = 2000
print(n, n - 1)
for v in range(1, n):
    print(v, v + 1)
