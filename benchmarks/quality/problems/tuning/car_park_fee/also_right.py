def minutes(text):
    h, m = map(int, text.split(":"))
    return h * 60 + m


start, end = map(minutes, input().split())
rate, cap = map(int, input().split())
fee = stay = 0
while (start + stay) % 1440 != end:
    if stay % 60 == 0 and fee < cap:
        fee = min(cap, fee + rate)
    stay += 1
print(fee if stay > 15 else 0)
