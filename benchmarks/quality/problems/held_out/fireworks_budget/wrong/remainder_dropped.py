# logic: splits the stock into powers of two and drops what is left over
n, budget = map(int, input().split())
best = [0] * (budget + 1)
for _ in range(n):
    price, joy, stock = map(int, input().split())
    size = 1
    while stock >= size:
        take = size
        for s in range(budget, take * price - 1, -1):
            best[s] = max(best[s], best[s - take * price] + take * joy)
        stock -= take
        size *= 2
print(best[budget])
