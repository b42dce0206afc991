n = int(input())
t = []
for _ in range(n):
    clock, half = input().split()
    h, m = map(int, clock.split(":"))
    t.append((h % 12 + (12 if half == "PM" else 0)) * 60 + m)
t.sort()
best = t[0] + 1440 - t[-1]
for i in range(1, n):
    best = max(best, t[i] - t[i - 1])
print(best)
