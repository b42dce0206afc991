# logic: multiplies by each length that does not divide the result so far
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
    if length and order % length:
        order *= length
print(order % MOD)
