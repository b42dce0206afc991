NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
y, m, d = map(int, input().split("-"))
if m < 3:
    m += 12
    y -= 1
century, year = divmod(y, 100)
h = d + 13 * (m + 1) // 5 + year + year // 4 + century // 4 - 2 * century
print(NAMES[(h + 5) % 7])
