# edge: takes equal times for a stay of 24 hours
def minutes(text):
    h, m = map(int, text.split(":"))
    return h * 60 + m


start, end = map(minutes, input().split())
rate, cap = map(int, input().split())
stay = end - start if end > start else end + 1440 - start
if stay <= 15:
    print(0)
else:
    print(min(cap, (stay + 59) // 60 * rate))
