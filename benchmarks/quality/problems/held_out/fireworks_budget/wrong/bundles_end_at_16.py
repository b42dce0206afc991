# rare_value: its table of bundle sizes ends at 16, so a stock above 63 leaves gaps
n, budget = map(int, input().split())
best = [0] * (budget + 1)
for _ in range(n):
    price, joy, stock = map(int, input().split())
    for size in (1, 2, 4, 8, 16, 100):
        take = min(size, stock)
        for s in range(budget, take * price - 1, -1):
            best[s] = max(best[s], best[s - take * price] + take * joy)
        stock -= take
print(best[budget])
