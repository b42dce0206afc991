# edge: never leaves a pannier empty, which a single thing needs
n = int(input())
w = list(map(int, input().split()))
total = sum(w)
sums = {0}
for x in w:
    sums |= {s + x for s in sums}
print(min((abs(total - 2 * s) for s in sums if 0 < s < total), default=0))
