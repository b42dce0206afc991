# rare_value: takes 06:60 for a time
h, m = map(int, input().split(":"))
now = h * 60 + m
marks = []
for hour in range(24):
    minute = hour % 10 * 10 + hour // 10
    if minute <= 60:
        marks.append(hour * 60 + minute)
marks.append(1440)
print(min(t for t in marks if t > now) - now)
