# logic: keeps merging the smallest gap into its smaller neighbour
n, k = map(int, input().split())
x = list(map(int, input().split()))
gaps = [x[i + 1] - x[i] for i in range(n - 1)]
while len(gaps) >= k:
    i = gaps.index(min(gaps))
    if i == len(gaps) - 1 or (i > 0 and gaps[i - 1] <= gaps[i + 1]):
        i -= 1
    gaps[i : i + 2] = [gaps[i] + gaps[i + 1]]
print(min(gaps))
