# shape: reduces the multiple before the next gcd, which needs many coprime cycles to show
from math import gcd

MOD = 10**9 + 7
n = int(input())
p = [0, *map(int, input().split())]
seen = [False] * (n + 1)
order = 1
for start in range(1, n + 1):
    length = 0
    v = start
    while not seen[v]:
        seen[v] = True
        v = p[v]
        length += 1
    if length:
        order = order * length // gcd(order, length) % MOD
print(order % MOD)
