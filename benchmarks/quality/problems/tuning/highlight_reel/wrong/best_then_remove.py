# logic: finds the best range first and then removes its worst scene
n = int(input())
a = list(map(int, input().split()))
best, span = a[0], (0, 1)
total = start = 0
for i, x in enumerate(a):
    if total < 0:
        total, start = 0, i
    total += x
    if total > best:
        best, span = total, (start, i + 1)
if span[1] - span[0] > 1:
    best -= min(0, min(a[span[0] : span[1]]))
print(best)
