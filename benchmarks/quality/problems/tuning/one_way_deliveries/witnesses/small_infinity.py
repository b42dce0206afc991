n = 30
print(n, n)
for v in range(1, n + 1):
    print(v, v % n + 1, 10000)
