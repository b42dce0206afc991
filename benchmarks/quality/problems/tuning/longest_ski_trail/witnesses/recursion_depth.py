n = 3000
print(n)
for v in range(1, n):
    print(v, v + 1, 1)
