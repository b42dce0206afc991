n = int(input())
w = list(map(int, input().split()))
reach = 1
for x in w:
    reach |= reach << x
total = sum(w)
print(min(total - 2 * s for s in range(total // 2 + 1) if reach >> s & 1))
