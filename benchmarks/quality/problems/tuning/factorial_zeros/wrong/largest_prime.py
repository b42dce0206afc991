# logic: looks only at the largest prime factor of the base
n, b = map(int, input().split())
factors = {}
p = 2
while b > 1:
    while b % p == 0:
        factors[p] = factors.get(p, 0) + 1
        b //= p
    p += 1
best = 10**30
for p, e in [max(factors.items())]:
    total = 0
    power = p
    while power <= n:
        total += n // power
        power *= p
    best = min(best, total // e)
print(best)
