# precision: divides in floats to count the days of each ferry
from math import lcm

n, a, b, c = map(int, input().split())
total = int(n / a) + int(n / b) + int(n / c)
total -= n // lcm(a, b) + n // lcm(a, c) + n // lcm(b, c)
total += n // lcm(a, b, c)
print(total)
