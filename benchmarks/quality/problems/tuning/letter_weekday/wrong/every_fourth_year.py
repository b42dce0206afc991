# rare_value: takes the date's own year for a leap year whenever 4 divides it
NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
y, m, d = map(int, input().split("-"))
lengths = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
if y % 4 == 0:
    lengths[1] = 29
past = y - 1601
days = past * 365 + past // 4 - past // 100 + past // 400
days += sum(lengths[: m - 1]) + d - 1
print(NAMES[days % 7])
