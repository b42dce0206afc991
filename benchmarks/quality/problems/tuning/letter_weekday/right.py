import datetime

NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
y, m, d = map(int, input().split("-"))
print(NAMES[datetime.date(y, m, d).weekday()])
