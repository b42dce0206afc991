h, m = map(int, input().split(":"))
for steps in range(1, 1441):
    t = (h * 60 + m + steps) % 1440
    shown = f"{t // 60:02}:{t % 60:02}"
    if shown == shown[::-1]:
        print(steps)
        break
