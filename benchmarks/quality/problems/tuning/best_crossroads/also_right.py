h, w = map(int, input().split())
a = [list(map(int, input().split())) for _ in range(h)]
cols = [sum(c) for c in zip(*a, strict=True)]
print(max(sum(row) + max(cols[j] - row[j] for j in range(w)) for row in a))
