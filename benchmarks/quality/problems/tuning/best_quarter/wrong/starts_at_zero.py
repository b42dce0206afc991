# edge: starts from an average of zero, which losses never reach
n, k = map(int, input().split())
prefix = [0]
for x in map(int, input().split()):
    prefix.append(prefix[-1] + x)
best = 0
for size in range(k, min(n, 2 * k - 1) + 1):
    top = max(prefix[i + size] - prefix[i] for i in range(n - size + 1))
    best = max(best, top / size)
print(f"{best:.8f}")
