# crash: finds no later mirror time at the end of the day
h, m = map(int, input().split(":"))
now = h * 60 + m
marks = []
for hour in range(24):
    minute = hour % 10 * 10 + hour // 10
    if minute < 60:
        marks.append(hour * 60 + minute)
print(min(t for t in marks if t > now) - now)
