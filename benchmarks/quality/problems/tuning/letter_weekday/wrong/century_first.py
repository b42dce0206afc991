# rare_value: splits off the century before January and February move to the year before
NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
y, m, d = map(int, input().split("-"))
century, year = divmod(y, 100)
if m < 3:
    m += 12
    year -= 1
h = d + 13 * (m + 1) // 5 + year + year // 4 + century // 4 - 2 * century
print(NAMES[(h + 5) % 7])
