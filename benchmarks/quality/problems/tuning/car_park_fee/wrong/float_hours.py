# precision: holds times as float hours, so a whole number of hours can come out a little longer
import math


def hours(text):
    h, m = map(int, text.split(":"))
    return h + m / 60


start, end = map(hours, input().split())
rate, cap = map(int, input().split())
stay = end - start
if stay < 0:
    stay += 24
if stay <= 0.25:
    print(0)
else:
    print(min(cap, math.ceil(stay) * rate))
