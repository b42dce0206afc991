# step: counts the powers of p with a float logarithm, which falls short at some exact powers
import math

n, b = map(int, input().split())
factors = {}
p = 2
while b > 1:
    while b % p == 0:
        factors[p] = factors.get(p, 0) + 1
        b //= p
    p += 1
best = 10**30
for p, e in factors.items():
    total = 0
    for i in range(1, int(math.log(n, p)) + 1):
        total += n // p**i
    best = min(best, total // e)
print(best)
