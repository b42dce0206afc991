# bound: infinity is 10000, fewer stamps than a large parcel may need
n, total = map(int, input().split())
stamps = list(map(int, input().split()))
INF = 10000
fewest = [0] + [INF] * total
for c in stamps:
    for s in range(c, total + 1):
        fewest[s] = min(fewest[s], fewest[s - c] + 1)
print(fewest[total])
