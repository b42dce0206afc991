n = 100000
print(n, n)
for day in range(1, n + 1):
    print(day, day)
