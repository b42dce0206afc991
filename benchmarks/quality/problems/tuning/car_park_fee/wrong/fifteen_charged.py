# step: charges for a stay of exactly 15 minutes
def minutes(text):
    h, m = map(int, text.split(":"))
    return h * 60 + m


start, end = map(minutes, input().split())
rate, cap = map(int, input().split())
stay = (end - start) % 1440
if stay < 15:
    print(0)
else:
    print(min(cap, (stay + 59) // 60 * rate))
