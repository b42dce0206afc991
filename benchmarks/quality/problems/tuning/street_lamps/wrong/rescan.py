# slow: extends the stretch afresh from every lamp
n, k = map(int, input().split())
s = input()
best = 0
for i in range(n):
    j = i
    left = k
    while j < n and (s[j] == "1" or left > 0):
        if s[j] == "0":
            left -= 1
        j += 1
    best = max(best, j - i)
print(best)
