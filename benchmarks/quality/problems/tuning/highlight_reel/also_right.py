n = int(input())
a = list(map(int, input().split()))
ending, starting = a[:], a[:]
for i in range(1, n):
    ending[i] += max(0, ending[i - 1])
    starting[n - 1 - i] += max(0, starting[n - i])
print(max(ending + [ending[i - 1] + starting[i + 1] for i in range(1, n - 1)]))
