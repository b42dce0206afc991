# crash: marks each single stamp in the table, even one worth more than the parcel needs
n, total = map(int, input().split())
stamps = list(map(int, input().split()))
INF = 10**9
fewest = [0] + [INF] * total
for c in stamps:
    fewest[c] = 1
    for s in range(c, total + 1):
        fewest[s] = min(fewest[s], fewest[s - c] + 1)
print(fewest[total])
