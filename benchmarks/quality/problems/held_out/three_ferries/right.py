from math import lcm

n, a, b, c = map(int, input().split())
total = n // a + n // b + n // c
total -= n // lcm(a, b) + n // lcm(a, c) + n // lcm(b, c)
total += n // lcm(a, b, c)
print(total)
