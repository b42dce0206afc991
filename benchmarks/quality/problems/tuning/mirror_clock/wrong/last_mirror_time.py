# rare_value: its special case for the end of the day misses 23:32 itself
h, m = map(int, input().split(":"))
if h == 23 and m > 32:
    print(60 - m)
else:
    steps = 0
    while True:
        steps += 1
        m += 1
        if m == 60:
            h, m = h + 1, 0
        if f"{h:02}" == f"{m:02}"[::-1]:
            break
    print(steps)
