# logic: bundles by the binary digits of the stock, so some amounts cannot be bought
n, budget = map(int, input().split())
best = [0] * (budget + 1)
for _ in range(n):
    price, joy, stock = map(int, input().split())
    size = 1
    while stock > 0:
        take = stock & size
        for s in range(budget, take * price - 1, -1):
            best[s] = max(best[s], best[s - take * price] + take * joy)
        stock -= take
        size *= 2
print(best[budget])
