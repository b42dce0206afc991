# rare_logic: gives 0 when there are several readings and all are at one time
n = int(input())
t = []
for _ in range(n):
    clock, half = input().split()
    h, m = map(int, clock.split(":"))
    t.append((h % 12 + (12 if half == "PM" else 0)) * 60 + m)
t.sort()
best = 1440 if n == 1 else (t[0] - t[-1]) % 1440
for i in range(1, n):
    best = max(best, t[i] - t[i - 1])
print(best)
