n, total = map(int, input().split())
stamps = list(map(int, input().split()))
INF = 10**9
fewest = [0] + [INF] * total
for c in stamps:
    for s in range(c, total + 1):
        fewest[s] = min(fewest[s], fewest[s - c] + 1)
print(fewest[total])
